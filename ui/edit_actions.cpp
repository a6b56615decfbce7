#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "base/url_secrets.hpp"
#include "base/whole_file.hpp"
#include "filters/core/chain/step_files.hpp"
#include "ui/actions.hpp"
#include "ui/model/draft_text.hpp"
#include "ui/model/labels.hpp"

namespace reelay::ui::actions {
namespace {

void take_draft(Workspace& space, const Draft& draft) {
  run_chain(space, draft.chain());
  space.history.change(draft);
}

void travel(Workspace& space, void (EditHistory::*move)()) {
  EditHistory moved = space.history;
  (moved.*move)();
  run_chain(space, moved.current().chain());
  space.history = std::move(moved);
}

/// Returns its slot's id.
int add_step(Workspace& space, Step step) {
  Draft draft = space.history.current();
  if (std::ssize(draft.slots) >= max_filters)
    throw Error(Fault::usage, fmt::format("a chain holds at most {} filters", max_filters));
  const int id = draft.add(std::move(step)).id;
  edit(space, draft);
  space.view.revealed_slot = id;
  return id;
}

Size output_size(const Workspace& space) {
  return space.player.output_format().value_or(FrameFormat{.size = {1280, 720}}).size;
}

Step with_file(Step step, std::size_t parameter, const std::string& path) {
  step.values[parameter] = parse_value(step.filter->name, step.filter->parameters[parameter], path);
  return step;
}

Step step_on_file(std::string_view filter, const std::string& path) {
  return with_file(Step(*std::ranges::find(catalog(), filter, &FilterDescriptor::name)), 0, path);
}

/// `change` gets the box, the shape that it is held to and its limits, and returns the new box.
template <class Change>
void change_marked(Workspace& space, const Change& change) {
  const ChainLayout* layout = space.layout();
  const std::optional<Marking>& marking = space.view.marking;
  const std::optional<std::size_t> index = space.marked_index();
  if (layout == nullptr || !index || marking->color || layout->place(*index).empty()) return;
  const Step& step = layout->draft.slots[*index].step;
  const FrameFormat& frame = layout->geometry.format(*index);
  const Box from = layout->place(*index);
  const Box to = change(from, marking->aspect(from, frame), limits_of(step, frame.size));
  replace_step(space, marking->slot_id, placed(step, from, to, frame.size));
}

}  // namespace

void run_chain(Workspace& space, Chain chain) {
  if (std::ranges::any_of(pictures_of(chain), lacks_secrets)) throw Error(Fault::usage, mask_advice);
  Settings settings = space.player.settings();
  settings.chain = std::move(chain);
  space.player.apply(settings);
}

void edit(Workspace& space, Draft draft) {
  const Draft& earlier = space.history.current();
  std::string news;
  if (const ChainLayout* layout = space.layout()) {
    news = carry_redactions(earlier, draft, layout->input);
  } else if (has_redaction(draft.chain()) && draft.chain() != earlier.chain()) {
    news = "a redaction cannot move with this change while there is no picture; check what it hides";
  }
  take_draft(space, draft);
  if (!news.empty()) space.messages.say(news);
}

void replace_step(Workspace& space, int slot_id, const Step& step) {
  Draft draft = space.history.current();
  const std::optional<std::size_t> index = draft.index_of(slot_id);
  if (!index || draft.slots[*index].step.filter != step.filter) return;
  draft.slots[*index].step = step;
  edit(space, draft);
}

void add_filter(Workspace& space, const FilterDescriptor& filter) {
  Step step(filter);
  const Size output = output_size(space);
  if (cuts_to_its_box(filter)) set_rectangle(step, {{}, vec_of(output)});
  const Parameter& first = filter.parameters[0];
  const bool is_text = std::holds_alternative<TextKind>(first.kind);
  if (is_text || filter.name == "overlay") {
    for (const char* inward : {"x", "y"}) set_number(step, inward, output.height / 30.0);
  }
  const int id = add_step(space, step);
  space.view.types_into_revealed = is_text;
  if (std::holds_alternative<FileKind>(first.kind) && first.required) {
    choose_filter_file(space, id, 0);
  } else if (has_handles(filter) && space.player.awaited_models().empty()) {
    toggle_marking(space, id);
  }
}

bool use_filter_file(Workspace& space, const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (begins_as_url(path)) return false;
  if (extension == preset_extension) {
    use_preset(space, path);
  } else if (extension == ".cube") {
    add_step(space, step_on_file("lut", path));
  } else if (extension == ".srt" || extension == ".vtt" || extension == ".ass" || extension == ".ssa") {
    add_step(space, step_on_file("subtitles", path));
  } else {
    return false;
  }
  return true;
}

void lay_camera_over(Workspace& space, const std::string& path) {
  const int width = output_size(space).width;
  const Step corner = parse_chain(
      fmt::format("overlay='':at=bottom-right:x={0}:y={0}:size={1}x", width / 80, std::max(width / 4, 2)))[0];
  add_step(space, with_file(corner, 0, path));
}

void drop_demo_filters(Workspace& space) {
  Draft draft = space.history.current();
  if (std::erase_if(draft.slots, [](const Slot& slot) { return slot.of_demo; }) > 0) take_draft(space, draft);
}

void toggle_marking(Workspace& space, int slot_id, std::optional<std::size_t> color) {
  const std::optional<Marking> earlier = std::exchange(space.view.marking, std::nullopt);
  const Draft& draft = space.history.current();
  const std::optional<std::size_t> index = draft.index_of(slot_id);
  if (!index || (earlier && earlier->slot_id == slot_id && earlier->color == color)) return;
  if (joins_inputs(draft.chain()) && !joins_inputs(draft.chain_before(*index)))
    throw Error(Fault::usage, "a filter before grid runs on each input, so it is set by its values alone");
  const FilterDescriptor* filter = draft.slots[*index].step.filter;
  space.view.marking = {.slot_id = slot_id,
                        .filter = filter,
                        .color = color,
                        .shape = filter->takes_rectangle ? 0 : Marking::locked};
  space.view.ab = space.view.welcome = false;
}

void drag_marked(Workspace& space, Point edges, Vec offset) {
  change_marked(space, [&](const Box& box, std::optional<float> aspect, std::optional<Vec> limits) {
    return dragged({box, edges}, offset, aspect, limits);
  });
}

void reshape_marked(Workspace& space) {
  change_marked(space, [](const Box& box, std::optional<float> aspect, std::optional<Vec> /*limits*/) {
    return aspect ? fit_inside({*aspect, 1}, box) : box;
  });
}

void pick_color(Workspace& space, Vec spot) {
  const std::optional<std::size_t> index = space.marked_index();
  const std::optional<Frame> picture = space.display.before_on_host();
  if (!index || !space.view.marking->color || !picture) return;
  Slot slot = space.history.current().slots[*index];
  const FilterDescriptor& filter = *slot.step.filter;
  const std::size_t parameter = *space.view.marking->color;
  slot.step.values[parameter] =
      parse_value(filter.name, filter.parameters[parameter], color_at(*picture, spot));
  replace_step(space, slot.id, slot.step);
  space.view.marking.reset();
  space.view.revealed_slot = slot.id;
}

void choose_filter_file(Workspace& space, int slot_id, std::size_t parameter) {
  const std::optional<std::size_t> index = space.history.current().index_of(slot_id);
  if (!index) return;
  const Step& step = space.history.current().slots[*index].step;
  const auto& kind = std::get<FileKind>(step.filter->parameters[parameter].kind);
  const auto& current = std::get<std::string>(step.values[parameter]);
  std::error_code missing;
  space.view.dialog = FileDialog::to_open(
      "Open a " + std::string(kind.extension) + " file",
      std::filesystem::is_regular_file(current, missing) ? std::filesystem::absolute(current).parent_path()
                                                         : input_folder(space),
      [slot_id, parameter, step](Workspace& then, const std::string& path) {
        replace_step(then, slot_id, with_file(step, parameter, path));
      });
}

void undo(Workspace& space) { travel(space, &EditHistory::undo); }
void redo(Workspace& space) { travel(space, &EditHistory::redo); }

void use_preset(Workspace& space, const std::string& path) {
  take_draft(space, load_draft(path, space.messages.notifier()));
  space.view.marking.reset();
}

void choose_preset(Workspace& space) {
  space.view.dialog = FileDialog::to_open("Open a preset", input_folder(space), use_preset);
}

void save_as_preset(Workspace& space) {
  const std::filesystem::path path = user_preset_path("my-look");
  std::error_code error;  // The dialog names the cause.
  std::filesystem::create_directories(path.parent_path(), error);
  space.view.dialog =
      FileDialog::to_save("Save as a preset", path, [](Workspace& then, const std::string& name) {
        replace_file(name, to_preset_text(then.history.current()));
        then.messages.confirm("saved " + name);
      });
}

}  // namespace reelay::ui::actions
