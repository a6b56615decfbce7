#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/parameter_editor.hpp"

namespace reelay::ui {
namespace {

float card_height(const Slot& slot) {
  const auto rows = static_cast<float>(slot.step.values.size());
  return 38_dp + (rows > 0 ? rows * parameter_row_height() + 6_dp : 0);
}

/// Where a card that is dragged by its header wants to be: past the middle of a neighbour, they swap.
std::size_t dragged_place(const Draft& draft, std::size_t index, const Box& card) {
  const float y = mouse_place().y;
  if (index > 0 && y < card.min.y - card_height(draft.slots[index - 1]) / 2) return index - 1;
  if (index + 1 < draft.slots.size()) {
    // The mouse holds the card's top, so it must end up clear of the line that would swap them back.
    const float below = card_height(draft.slots[index + 1]);
    if (y > card.min.y + below / 2 + 24_dp) return index + 1;
  }
  return index;
}

/// At the right of `row`, which loses its width.
void flow_cost(const Workspace& space, std::size_t index, Box& row) {
  const Draft& draft = space.history.current();
  const std::vector<CostMeter::Cost>& costs = space.cost_meter.costs();
  const std::size_t place = draft.chain_before(index).size();
  const Step& step = draft.slots[index].step;
  if (draft.slots[index].bypassed || place >= costs.size() || costs[place].step.filter != step.filter ||
      !costs[place].microseconds)
    return;
  const double cost = *costs[place].microseconds;
  const unsigned cores = space.has_gpu() ? 1 : std::max(std::thread::hardware_concurrency(), 1U);
  const double share = cost * space.status.feed.frame_rate.value() / 1e6 / cores;
  const std::string label = duration_label(cost);
  const float width = text_width(label, Font::small);
  if (width + text_width(capitalized(step.filter->name), Font::strong) + 12_dp > row.width()) return;
  const Color ink = space.cost_meter.is_outdated() ? palette::faint
                    : share > 0.5                  ? palette::amber
                                                   : palette::muted;
  row.cut_right(6_dp);
  draw_text(row.cut_right(width), label, {Font::small, ink});
}

std::string header_tip(const Workspace& space, const FilterDescriptor& filter) {
  return fmt::format(
      "{}\nThe time is what it takes {} for a frame, on its own. A frame lasts {}.\nDrag to reorder.",
      filter.help, space.has_gpu() ? "the GPU" : "one core",
      duration_label(1e6 / space.status.feed.frame_rate.value()));
}

bool is_marked(const Workspace& space, const Slot& slot, std::optional<std::size_t> color) {
  const std::optional<Marking>& marking = space.view.marking;
  return marking && marking->slot_id == slot.id && marking->color == color;
}

/// `draft` takes any change.
void draw_card_header(Workspace& space, std::size_t index, const Box& card, Draft& draft) {
  const Draft& shown = space.history.current();
  const Slot& slot = shown.slots[index];
  const FilterDescriptor& filter = *slot.step.filter;
  Box row = Box(card).cut_top(38_dp).inset(4_dp, 5_dp);
  if (button("remove", row.cut_right(28_dp, 2_dp), {.icon = icons::close, .tip = "Remove"}))
    draft.slots.erase(draft.slots.begin() + static_cast<std::ptrdiff_t>(index));
  if (toggle("bypass", row.cut_right(36_dp, 4_dp), !slot.bypassed, slot.bypassed ? "Bypassed" : "Bypass"))
    draft.slots.at(index).bypassed = !slot.bypassed;
  if (has_handles(filter)) {
    right_button(space, row, "mark",
                 {.icon = icons::rectangle,
                  .tip = "Move and size it on the picture",
                  .lit = is_marked(space, slot, {})},
                 [id = slot.id](Workspace& then) { actions::toggle_marking(then, id); });
  }

  if (space.view.revealed_slot == slot.id && focus::is_shown()) focus::take();
  // With the handles out, the arrows are theirs.
  const Touch touch = touch_area("header", row, header_tip(space, filter),
                                 space.view.marking ? focus::Role::button : focus::Role::upright);
  if (touch.hovered || touch.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (touch.held) {
    outline(card, palette::accent, 8_dp);
    draft.move(index, dragged_place(shown, index, card));
  } else if (touch.step.y != 0) {
    draft.move(index, std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(index) + touch.step.y, 0,
                                                 std::ssize(draft.slots) - 1));
    space.later([id = slot.id](Workspace& then) { then.view.revealed_slot = id; });
  }
  draw_icon(row.cut_left(22_dp, 2_dp), icons::grip, touch.hovered ? palette::muted : palette::faint);
  flow_cost(space, index, row);
  draw_text(row, capitalized(filter.name), {Font::strong, slot.bypassed ? palette::faint : palette::text});
}

void draw_card(Workspace& space, std::size_t index, const Box& card, Draft& draft) {
  const Slot& slot = space.history.current().slots[index];
  const Named named(slot.id);
  fill(card, palette::card, 8_dp);
  draw_card_header(space, index, card, draft);
  const bool is_revealed = space.view.revealed_slot == slot.id;
  Box body = card.inset(12_dp, 0);
  body.cut_top(36_dp);
  for (std::size_t i = 0; i < slot.step.values.size(); ++i) {
    ParameterEdit edit;
    const Box row = body.cut_top(parameter_row_height());
    if (i == 0 && is_revealed && space.view.types_into_revealed) focus::take();
    space.messages.attempt([&] { edit = edit_parameter(row, slot.step, i, is_marked(space, slot, i)); });
    if (edit.browses)
      space.later([id = slot.id, i](Workspace& then) { actions::choose_filter_file(then, id, i); });
    if (edit.picks) space.later([id = slot.id, i](Workspace& then) { actions::toggle_marking(then, id, i); });
    if (const auto edited = draft.index_of(slot.id); edit.value && edited)
      draft.slots[*edited].step.values[i] = *edit.value;
  }
}

void draw_cards(Workspace& space, const Box& box, Draft& draft) {
  const std::vector<Slot>& slots = space.history.current().slots;
  Scroller list("cards", box);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Box card = list.row(card_height(slots[i]), i + 1 < slots.size() ? 8_dp : 0);
    draw_card(space, i, card, draft);
    if (space.view.revealed_slot == slots[i].id) list.reveal(card);
  }
  space.view.revealed_slot.reset();
  space.view.types_into_revealed = false;
}

void draw_add_button(Workspace& space, const Box& box) {
  const Button spec{
      .label = "Add filter", .icon = icons::plus, .tip = "Add a filter\tN", .look = Button::Look::filled};
  if (button("add", box, spec)) open_menu("catalog");
  if (Menu menu{"catalog", box, box.width() - 12_dp}) {
    std::vector<const FilterDescriptor*> filters;
    for (const FilterDescriptor& filter : catalog()) filters.push_back(&filter);
    std::ranges::sort(filters, {}, &FilterDescriptor::name);
    for (const FilterDescriptor* filter : filters) {
      if (menu.described_item(capitalized(filter->name), filter->help))
        space.later([filter](Workspace& then) { actions::add_filter(then, *filter); });
    }
  }
}

void draw_presets_button(Workspace& space, const Box& box, const Button& spec) {
  if (button("presets", box, spec)) {
    space.view.presets = list_presets();
    open_menu("presets");
  }
  Menu menu("presets", box, 240_dp);
  if (!menu) return;
  for (const PresetEntry& preset : space.view.presets) {
    if (menu.item({preset.name, preset.shipped ? "" : "yours", icons::bookmark}))
      space.later([path = preset.path](Workspace& then) { actions::use_preset(then, path); });
  }
  menu.separator();
  if (menu.item({"Open a preset…", "", icons::folder})) space.later(actions::choose_preset);
  if (menu.item({"Save as a preset…", "Ctrl+S", icons::save})) space.later(actions::save_as_preset);
}

void draw_panel_header(Workspace& space, Box row) {
  const Button presets{.label = "Presets", .drops = true};
  draw_presets_button(space, row.cut_right(presets.width(), 2_dp), presets);
  right_button(space, row, "redo",
               {.icon = icons::redo, .tip = "Redo\tCtrl+Shift+Z", .enabled = space.history.can_redo()},
               actions::redo);
  right_button(space, row, "undo",
               {.icon = icons::undo, .tip = "Undo\tCtrl+Z", .enabled = space.history.can_undo()},
               actions::undo);
  draw_text(row, "Filters", {Font::strong});
}

void draw_panel_footer(Workspace& space, const Box& box) {
  fill(Box(box).cut_top(1), palette::outline);
  Box row = box.inset(8_dp, 6_dp);
  right_button(space, row, "copy",
               {"", icons::terminal, "Copy the 'reelay convert' line that gives this picture\tCtrl+C"},
               actions::copy_convert_line);
  row.cut_left(6_dp);
  if (const std::optional<FrameFormat>& format = space.player.output_format()) {
    const std::string label = format_label(*format);
    if (text_width("Output  " + label, Font::small) <= row.width())
      flow_text(row, "Output", {Font::small, palette::faint}, 8_dp);
    draw_text(row, label, caption);
  }
}

}  // namespace

void draw_filter_panel(Workspace& space, const Box& box) {
  clear_box(box, palette::panel);
  const Region region("filters", box);
  fill(Box(box).cut_left(1), palette::outline);
  Box rest = box;
  const Box footer = rest.cut_bottom(44_dp);
  rest.cut_left(12_dp);
  Box header = rest.cut_top(48_dp).inset(2_dp, 8_dp);
  header.cut_right(8_dp);
  draw_panel_header(space, header);

  const Draft& shown = space.history.current();
  Draft draft = shown;
  float needed = 0;
  for (const Slot& slot : shown.slots) needed += card_height(slot) + 8_dp;
  // The button follows the last card, but never out of sight.
  const Box cards =
      rest.cut_top(std::min(needed, rest.height() - 52_dp), needed > rest.height() - 52_dp ? 8_dp : 0);
  draw_cards(space, cards, draft);
  rest.cut_right(12_dp);
  draw_add_button(space, rest.cut_top(36_dp, 12_dp));
  if (shown.slots.empty()) {
    Box hint = rest.inset(4_dp, 0);
    flow_paragraph(
        hint, "The video plays as it is. Add a filter or pick a preset, and tune it while it runs.", caption);
  }
  draw_panel_footer(space, footer);
  if (draft != shown) space.later([draft](Workspace& then) { actions::edit(then, draft); });
}

}  // namespace reelay::ui
