#include "ui/panels/file_dialog.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/url_secrets.hpp"
#include "base/user_folders.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {

FileDialog FileDialog::to_open(std::string title, const std::filesystem::path& folder, Then then) {
  FileDialog dialog;
  dialog.title_ = std::move(title);
  dialog.then_ = std::move(then);
  dialog.folder_ = folder;
  dialog.enter(folder);
  return dialog;
}

FileDialog FileDialog::to_complete(const std::string& url, const std::filesystem::path& folder, Then then) {
  FileDialog dialog = to_open("Open a URL", folder, std::move(then));
  dialog.name_ = url;
  dialog.warning_ = mask_advice;
  return dialog;
}

FileDialog FileDialog::to_save(std::string title, const std::filesystem::path& suggested, Then then) {
  FileDialog dialog = to_open(std::move(title), suggested.parent_path(), std::move(then));
  dialog.saving_ = true;
  dialog.pick(suggested.filename());
  dialog.extension_ = suggested.extension();
  return dialog;
}

FileDialog FileDialog::to_choose_folder(std::string title, const std::filesystem::path& folder, Then then) {
  FileDialog dialog = to_open(std::move(title), folder, std::move(then));
  dialog.wants_folder_ = true;
  return dialog;
}

void FileDialog::step_by(int step) {
  if (entries_.empty()) return;
  const auto picked = std::ranges::find(entries_, picked_, &FolderEntry::name);
  const std::ptrdiff_t place = picked == entries_.end() ? 0 : picked - entries_.begin() + step;
  pick(entries_[std::clamp<std::ptrdiff_t>(place, 0, std::ssize(entries_) - 1)].name);
  reveals_picked_ = true;
}

void FileDialog::enter(const std::filesystem::path& folder) {
  try {
    entries_ = list_folder(folder);
    folder_ = folder.has_filename() ? folder : folder.parent_path();
    warning_.clear();
  } catch (const Error& error) {
    warning_ = error.what();
  }
  name_to_replace_.clear();
  focus_ = true;
}

void FileDialog::pick(const std::string& name) {
  picked_ = name;
  name_ = as_typed(name);
  focus_ = true;
}

bool FileDialog::accept(Workspace& space) {
  std::filesystem::path path = name_ == as_typed(picked_) ? folder_ / picked_ : typed_path(folder_, name_);
  std::error_code error;
  focus_ = true;
  if (wants_folder_ && name_.empty()) {
    space.later([then = then_, folder = folder_](Workspace& workspace) { then(workspace, folder); });
    return true;
  }
  const bool opens = !saving_ && !wants_folder_;
  const bool is_screen =
      InputName::of_picture(name_).is(InputName::Kind::screen) && !std::filesystem::exists(path, error);
  if (opens && (begins_as_url(name_) || is_screen)) {
    warning_ = mask_advice;
    if (lacks_secrets(name_)) return false;
    space.later([then = then_, url = name_](Workspace& workspace) { then(workspace, url); });
    return true;
  }
  if (std::filesystem::is_directory(path, error)) {
    enter(path);
    name_.clear();
    return false;
  }
  if (saving_ && !path.has_extension()) path += extension_;
  const bool exists = std::filesystem::exists(path, error);
  const InputName input(path);
  if (wants_folder_ || (opens && !exists && !input.sequence() && !input.is_captured())) {
    warning_ = wants_folder_ ? "there is no such folder" : "there is no such file";
    return false;
  }
  if (saving_ && exists && std::exchange(name_to_replace_, name_) != name_) {
    warning_ = path.filename().string() + " exists already";
    return false;
  }
  space.later([then = then_, path](Workspace& workspace) { then(workspace, path); });
  return true;
}

void FileDialog::draw_places(Box box) {
  if (button("up", box.cut_left(32_dp, 4_dp), {"", icons::up, "The folder above", Button::Look::filled}))
    enter(folder_.parent_path());
  if (const Button home{.label = "Home"}; button("home", box.cut_right(home.width(), 8_dp), home))
    enter(home_folder());
  box.cut_left(6_dp);
  // Its end says most.
  std::string shown = printable(folder_.string());
  for (std::size_t slash = 0;
       text_width(shown) > box.width() && (slash = shown.find('/', 4)) != std::string::npos;)
    shown.replace(0, slash, "…");
  draw_text(box, shown, {.color = palette::muted});
}

bool FileDialog::draw_entries(const Box& box) {
  fill(box, palette::panel, 8_dp);
  std::optional<FolderEntry> clicked;
  {
    const Named folder(
        static_cast<int>(std::filesystem::hash_value(folder_)));  // Each has its own scroll place.
    Scroller list("entries", {box.min + Vec{6_dp, 6_dp}, box.max - Vec{0, 6_dp}});
    if (entries_.empty()) draw_text(list.row(28_dp).inset(8_dp, 0), "This folder is empty.", caption);
    int number = 0;
    for (const FolderEntry& entry : entries_) {
      const Named named(number++);
      Box row = list.row(28_dp);
      if (entry.name == picked_ && std::exchange(reveals_picked_, false)) list.reveal(row);
      if (row.within(box).height() <= 0) continue;
      const Touch touch = touch_area("entry", row);
      if (touch.pressed) clicked = entry;
      if (touch.hovered || entry.name == picked_)
        fill(row, entry.name == picked_ ? palette::field : palette::hover, 5_dp);
      row = row.inset(8_dp, 0);
      draw_icon(row.cut_left(16_dp, 9_dp), entry.is_folder ? icons::folder : icons::file,
                entry.is_folder ? palette::accent : palette::muted);
      if (!entry.is_folder)
        draw_text(row.cut_right(70_dp), bytes_label(entry.bytes),
                  {Font::small, palette::faint, Align::right});
      draw_text(row, printable(entry.name));
    }
  }
  if (!clicked) return false;
  const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (clicked->is_folder) {
    if (!twice) enter(folder_ / clicked->name);  // The first click of two has entered one already.
    return false;
  }
  const bool again = picked_ == clicked->name;
  pick(clicked->name);
  return again && twice;
}

bool FileDialog::draw(Workspace& space) {
  Dialog dialog("file", title_, {680_dp, 520_dp});
  Box& body = dialog.body;
  draw_places(body.cut_top(32_dp, 8_dp));
  Box footer = body.cut_bottom(34_dp);
  draw_text(body.cut_bottom(28_dp), sentence(printable(warning_)), {Font::small, palette::amber});
  bool accepted = draw_entries(body);

  const bool replacing = !name_.empty() && name_ == name_to_replace_;
  const char* verb = saving_                          ? (replacing ? "Replace" : "Save")
                     : wants_folder_ && name_.empty() ? "Choose"
                                                      : "Open";
  const Answer answer = draw_answers(footer, {.label = verb, .enabled = wants_folder_ || !name_.empty()}, "");
  const Named folder(static_cast<int>(std::filesystem::hash_value(folder_)));  // Or it would stay scrolled.
  const Typing typing =
      text_field("name", footer, name_,
                 {.hint = saving_ || wants_folder_ ? "A name or a path" : "A name, a path or a URL",
                  .focus = take_focus_wish(focus_),
                  .takes_steps = true});
  if (typing.step != 0) step_by(typing.step);
  accepted = accepted || typing.entered || answer == Answer::accepted;
  return !dialog.close_clicked && answer != Answer::cancelled && !(accepted && accept(space));
}

}  // namespace reelay::ui
