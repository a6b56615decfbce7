#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "ui/actions.hpp"
#include "ui/model/convert_line.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

void choose_export_name(Workspace& space) {
  const auto* open = std::get_if<ExportSheet>(&space.view.sheet);
  if (open == nullptr) return;
  const auto take = [](Workspace& then, const std::filesystem::path& path) {
    auto* sheet = std::get_if<ExportSheet>(&then.view.sheet);
    if (sheet == nullptr) return;
    const bool is_file = sheet->files.empty();
    sheet->folder = is_file ? path.parent_path() : path;
    sheet->name = is_file ? path.filename() : path;
    sheet->name_to_replace = is_file && std::filesystem::exists(path) ? sheet->name : "";  // It has asked.
    sheet->warning.clear();
    sheet->focus = true;
  };
  const std::filesystem::path path = typed_path(open->folder, open->name);
  space.view.dialog = open->files.empty() ? FileDialog::to_save("Export as", path, take)
                                          : FileDialog::to_choose_folder("Export into", path, take);
}

/// True if Enter was pressed.
bool draw_name_row(Workspace& space, ExportSheet& sheet, Box& body) {
  Box row = cut_form_row(body, sheet.files.empty() ? "File" : "Folder");
  right_button(space, row, "browse", {"", icons::folder, "Choose the place", Button::Look::filled},
               choose_export_name);
  row.cut_right(4_dp);
  const std::string earlier = sheet.name;
  const bool entered = text_field("name", row, sheet.name, {.focus = take_focus_wish(sheet.focus)}).entered;
  if (sheet.name != earlier) sheet.warning.clear();
  return entered;
}

void draw_format_row(Workspace& space, ExportSheet& sheet, Box& body) {
  std::vector<std::string_view> labels;
  for (const ExportFormat& format : export_formats()) labels.push_back(format.label);
  if (sets_video_encoder(space.options.job.encoder)) labels.emplace_back("As given on the command line");
  int& format = space.preferences.export_choices.format;
  const std::optional<std::size_t> chosen = choice("format", cut_form_row(body, "Format"), labels,
                                                   space.view.exports_as_given ? labels.size() - 1 : format);
  if (!chosen) return;
  space.view.exports_as_given = *chosen == export_formats().size();
  if (!space.view.exports_as_given) format = static_cast<int>(*chosen);
  if (sheet.files.empty() && std::filesystem::path(sheet.name).has_extension())
    sheet.name = std::filesystem::path(sheet.name).replace_extension(actions::export_extension(space));
  sheet.name_to_replace.clear();  // The same name may now mean another file.
  sheet.warning.clear();
}

void draw_choice_row(Box& body, const char* title, std::span<const std::string_view> labels, int& selected,
                     bool applies) {
  const Box row = cut_form_row(body, title);
  if (!applies) {
    draw_text(row, "Set by the format", {Font::small, palette::faint});
  } else if (const auto chosen = choice(title, row, labels, selected)) {
    selected = static_cast<int>(*chosen);
  }
}

std::string part_label(const Workspace& space, const ExportSheet& sheet) {
  if (!sheet.files.empty()) return "Each whole file, with these filters";
  const ClipRange& range = space.view.range;
  if (!range.is_set()) return "All of it; the keys I and O choose a part";
  const Ratio rate = space.status.feed.frame_rate;
  return fmt::format("From {} to {}", range.in ? frame_clock_label(*range.in, rate) : "the beginning",
                     range.out ? frame_clock_label(*range.out - 1 / rate.value(), rate) : "the end");
}

void draw_part_row(Workspace& space, const ExportSheet& sheet, Box row) {
  const std::vector<std::string>& dropped = space.view.dropped_files;
  const bool has_several = !sheet.files.empty();
  if (!dropped.empty() && actions::plays_a_file(space)) {
    const std::string label = has_several ? "Only this video" : fmt::format("All {} dropped", dropped.size());
    right_button(space, row, "which", {.label = label, .look = Button::Look::filled},
                 [files = has_several ? std::vector<std::string>() : dropped](Workspace& then) {
                   actions::open_export_sheet(then, files);
                 });
  }
  draw_text(row, part_label(space, sheet));
}

void draw_command(Workspace& space, ExportSheet sheet, Box box) {
  constexpr std::size_t most_shown = 20;  // Each looks at the disk. All are copied.
  sheet.files.resize(std::min(sheet.files.size(), most_shown));
  fill(box, palette::panel, 8_dp);
  box = box.inset(4_dp);
  const Box strip = box.cut_right(32_dp);
  {
    const std::string lines = convert_lines(actions::export_jobs(space, sheet));
    Scroller text("command", {box.min + Vec{6_dp, 4_dp}, box.max - Vec{0, 4_dp}});
    text.paragraph(lines, caption);
  }
  if (button("copy", Box(strip).cut_top(32_dp),
             {"", icons::terminal, "Copy this command, which does the same"}))
    space.later(actions::copy_convert_line);
}

}  // namespace

bool draw_sheet(Workspace& space, ExportSheet& sheet) {
  Dialog dialog("export", sheet.files.empty() ? "Export" : fmt::format("Export {} files", sheet.files.size()),
                {640_dp, 470_dp});
  Box& body = dialog.body;
  Box footer = body.cut_bottom(34_dp, 10_dp);
  bool accepted = draw_name_row(space, sheet, body);
  draw_format_row(space, sheet, body);
  ExportChoices& choices = space.preferences.export_choices;
  const ExportFormat& format = choices.chosen_format();
  const bool as_given = space.view.exports_as_given;
  draw_choice_row(body, "Quality", export_qualities, choices.quality, !as_given && format.has_quality());
  draw_choice_row(body, "Speed", export_speeds, choices.speed, !as_given && format.has_speed());
  draw_choice_row(body, "Sound", export_sounds, choices.sound, as_given || format.has_sound);
  draw_part_row(space, sheet, cut_form_row(body, "Part"));
  if (body.height() >= 40_dp) draw_command(space, sheet, body);

  const bool replaces = !sheet.name.empty() && sheet.name == sheet.name_to_replace;
  const char* verb = replaces ? "Replace" : space.exports.jobs().empty() ? "Export" : "Add to the queue";
  const Answer answer = draw_answers(footer, {.label = verb, .enabled = !sheet.name.empty()}, sheet.warning);
  accepted = (accepted && !sheet.name.empty()) || answer == Answer::accepted;
  if (accepted) space.later(actions::queue_exports);
  return !dialog.close_clicked && answer != Answer::cancelled;
}

}  // namespace reelay::ui
