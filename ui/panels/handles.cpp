#include <algorithm>
#include <cmath>

#include "filters/timing.hpp"
#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

constexpr auto handle_edges =
    std::to_array<Point>({{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1}, {0, 1}, {-1, 0}, {1, 0}});

/// A filter's box, and how it lies on the screen.
struct MarkedBox {
  const Slot& slot;
  const FrameFormat& frame;
  Box box;
  Warp to_screen;

  Vec handle(Point edges) const {
    const Vec side = vec_of(edges);
    return to_screen(box.center() + Vec{side.x * box.width(), side.y * box.height()} * 0.5F);
  }
  Vec mouse() const { return to_screen.inverse()(mouse_place()); }
};

/// `shown` takes the filter's picture to the one that lies at `place`.
MarkedBox marked_box(const ChainLayout& layout, std::size_t index, const Warp& shown, const Box& place) {
  const FrameFormat& frame = layout.geometry.format(index);
  return {layout.draft.slots[index], frame, layout.place(index),
          to_pixels(frame.size).inverse().then(shown).then(Warp::onto(place))};
}

/// The uppermost redaction, overlay or text under the mouse.
std::optional<MarkedBox> box_under_mouse(Workspace& space, const Box& place) {
  const ChainLayout* layout = space.layout();
  if (layout == nullptr || !place.holds(mouse_place())) return std::nullopt;
  for (std::size_t index = layout->draft.slots.size(); index-- > 0;) {
    const Slot& slot = layout->draft.slots[index];
    const std::optional<Warp> shown = layout->geometry.warp(index, layout->geometry.output());
    if (slot.bypassed || !shown || !has_handles(*slot.step.filter) || cuts_to_its_box(*slot.step.filter) ||
        !span_of(slot.step).holds(space.status.position))
      continue;
    if (MarkedBox marked = marked_box(*layout, index, *shown, place); marked.box.holds(marked.mouse()))
      return marked;
  }
  return std::nullopt;
}

/// What a press would take hold of: a handle, the box, or a new rectangle's corner.
std::optional<Grip> grip_under_mouse(const MarkedBox& marked) {
  const auto distance = [&](Point edges) { return (marked.handle(edges) - mouse_place()).length(); };
  const Box on_screen = marked.to_screen(marked.box);
  // A small box keeps a middle to be moved by.
  const bool is_in_middle = Box::around(on_screen.center(), on_screen.size() * 0.5F).holds(mouse_place());
  const Point nearest = std::ranges::min(handle_edges, {}, distance);
  if (!marked.box.empty() && !is_in_middle && distance(nearest) <= 12_dp) return Grip{marked.box, nearest};
  const Box whole{{}, vec_of(marked.frame.size)};
  const bool takes_rectangle = marked.slot.step.filter->takes_rectangle;
  if (marked.box.holds(marked.mouse()) && !(takes_rectangle && marked.box == whole)) return Grip{marked.box};
  if (!takes_rectangle) return std::nullopt;
  const Vec corner{std::clamp(marked.mouse().x, 0.0F, whole.max.x),
                   std::clamp(marked.mouse().y, 0.0F, whole.max.y)};
  return Grip{{corner, corner}, {1, 1}};
}

ImGuiMouseCursor cursor_for(const MarkedBox& marked, const Grip& grip) {
  if (grip.box.empty()) return ImGuiMouseCursor_Arrow;
  if (grip.edges == Point{}) return ImGuiMouseCursor_Hand;
  const Vec outward = marked.to_screen(vec_of(grip.edges)) - marked.to_screen(Vec{});
  return std::abs(outward.x) > 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS;
}

void dim_around(const Box& kept, Box around) {
  const Box inner = kept.within(around);
  for (const Box& strip :
       {around.cut_top(inner.min.y - around.min.y), around.cut_bottom(around.max.y - inner.max.y),
        around.cut_left(inner.min.x - around.min.x), around.cut_right(around.max.x - inner.max.x)})
    fill(strip, with_alpha(palette::stage, 130));
}

void draw_box_with_handles(const MarkedBox& marked, const Box& place, bool is_held) {
  if (marked.box.empty()) return;
  const Box box = marked.to_screen(marked.box).rounded();
  if (cuts_to_its_box(*marked.slot.step.filter)) dim_around(box, place);
  outline(box.inset(-1), with_alpha(palette::stage, 140), 0);
  outline(box, palette::accent, 0);
  for (const Point edges : handle_edges) {
    const Box handle = Box::around(marked.handle(edges), {8_dp, 8_dp}).rounded();
    fill(handle.inset(-1), palette::stage);
    fill(handle, is_held ? palette::text : palette::accent);
  }
}

/// Returns the box as the drag has it. A rectangle is set only at the end, so that what is recorded and sent
/// stays hidden meanwhile.
Box follow_drag(Workspace& space, const MarkedBox& marked, bool is_held) {
  Marking& marking = *space.view.marking;
  const Marking::Drag drag = *marking.drag;
  if (!is_held) marking.drag.reset();
  const bool is_new = drag.grip.box.empty();
  marking.has_moved = marking.has_moved || (mouse_place() - marked.to_screen(drag.from)).length() >= 3_dp;
  if (!marking.has_moved) {
    if (!is_held && is_new) space.later([](Workspace& then) { then.view.marking.reset(); });
    return marked.box;
  }
  const Box& shaped_like = is_new ? marked.box : drag.grip.box;
  const Box to = dragged(drag.grip, marked.mouse() - drag.from, marking.aspect(shaped_like, marked.frame),
                         limits_of(drag.step, marked.frame.size));
  const Step step = placed(drag.step, drag.grip.box, to, marked.frame.size);
  const bool takes_rectangle = step.filter->takes_rectangle;
  if (step != marked.slot.step && !to.empty() && !(takes_rectangle && is_held))
    space.later([id = marking.slot_id, step](Workspace& then) { actions::replace_step(then, id, step); });
  return takes_rectangle ? rectangle_in(step, marked.frame.size) : to;
}

void begin_drag(Marking& marking, const MarkedBox& marked, const Grip& grip) {
  marking.drag = {grip, grip.box.empty() ? grip.box.min : marked.mouse(), marked.slot.step};
  marking.has_moved = false;
}

/// For the keyboard, the ring of the focus is the pointer.
std::string draw_color_picker(Workspace& space, const Touch& touch, const Box& place) {
  std::optional<Vec>& spot = space.view.marking->spot;
  if (!spot && focus::is_shown()) focus::take();
  spot = spot.value_or(Vec{0.5F, 0.5F});
  const Warp to_screen = Warp::onto(place);
  const focus::Keyed keyed =
      focus::join("spot", Box::around(to_screen(*spot), {16_dp, 16_dp}), focus::Role::button);
  if (keyed.entered || (touch.pressed && place.holds(mouse_place()))) {
    const Vec picked = keyed.entered ? *spot : to_screen.inverse()(mouse_place());
    space.later([picked](Workspace& then) { actions::pick_color(then, picked); });
  }
  return keyed.focused ? "Arrows move the ring, and Enter takes its colour" : "Click on the colour";
}

}  // namespace

bool offer_handles(Workspace& space, const Touch& touch, const Box& place) {
  if (!touch.hovered || (touch.held && !touch.pressed)) return false;
  const std::optional<MarkedBox> marked = box_under_mouse(space, place);
  if (!marked) return false;
  outline(marked->to_screen(marked->box).rounded(), with_alpha(palette::accent, 170), 0);
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (!touch.pressed) return true;
  // At once, since the drag has begun.
  space.messages.attempt([&] { actions::toggle_marking(space, marked->slot.id); });
  if (space.view.marking) begin_drag(*space.view.marking, *marked, {marked->box});
  space.view.revealed_slot = marked->slot.id;
  return true;
}

std::string draw_handles(Workspace& space, const Touch& touch, const Box& place) {
  Marking& marking = *space.view.marking;
  const ChainLayout* layout = space.layout();
  const std::optional<std::size_t> index = space.marked_index();
  if (layout == nullptr || !index) return "";
  if (marking.color) return draw_color_picker(space, touch, place);
  const Warp shown =
      space.marks_on_before() ? Warp() : layout->geometry.warp(*index, layout->geometry.output()).value();
  MarkedBox marked = marked_box(*layout, *index, shown, place);
  if (const std::optional<Grip> grip = marking.drag ? marking.drag->grip : grip_under_mouse(marked)) {
    if (touch.hovered || touch.held) ImGui::SetMouseCursor(cursor_for(marked, *grip));
    if (touch.pressed) begin_drag(marking, marked, *grip);
  } else if (touch.pressed) {
    space.view.marking.reset();
    offer_handles(space, touch, place);
    return "";
  }
  if (marking.drag) marked.box = follow_drag(space, marked, touch.held);
  draw_box_with_handles(marked, place, marking.drag.has_value());
  const Box pixels = marked.box.rounded();
  if (pixels.empty())
    return marked.slot.step.filter->takes_rectangle ? "Drag a rectangle" : "Nothing to move";
  return size_label({static_cast<int>(pixels.width()), static_cast<int>(pixels.height())}) +
         "  ·  Arrows move, and with Shift resize";
}

void flow_marking_tools(Workspace& space, Box& row) {
  Marking& marking = *space.view.marking;
  const FilterDescriptor& filter = *marking.filter;
  left_button(space, row, "done", {"Done", icons::check, "Put the handles away\tEsc", Button::Look::primary},
              [](Workspace& then) { then.view.marking.reset(); });
  row.cut_left(10_dp);
  flow_text(row, capitalized(filter.name), {Font::strong}, 12_dp);
  if (marking.color || filter.name == "text") return;
  const Box box =
      row.cut_left(std::min(row.width(), segments_width(Marking::shapes))).with_height(28_dp).rounded();
  const std::optional<std::size_t> shape = choice("shape", box, Marking::shapes, marking.shape);
  if (!shape) return;
  marking.shape = *shape;
  if (*shape > Marking::locked) space.later(actions::reshape_marked);
}

}  // namespace reelay::ui
