#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

/// A few words on a dark pill, with its right or left end at `anchor`.
void draw_tag(Vec anchor, std::string_view text, Align align) {
  const Vec size{text_width(text, Font::small) + 18_dp, 24_dp};
  const Box box =
      Box::at({align == Align::right ? anchor.x - size.x : anchor.x, anchor.y - size.y}, size).rounded();
  fill(box, palette::veil, 12_dp);
  draw_text(box, text, {Font::small, palette::text, Align::center});
}

/// Returns the divider's place. It is drawn later, but takes the mouse before the picture does.
float drag_divider(float& share, const Box& seen) {
  const float x = std::round(seen.min.x + share * seen.width());
  const Touch touch = touch_area("divider", Box::around({x, seen.center().y}, {28_dp, seen.height()}));
  if (touch.hovered || touch.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (touch.held)
    share = std::clamp((mouse_place().x - seen.min.x) / std::max(seen.width(), 1.0F), 0.0F, 1.0F);
  return std::round(seen.min.x + share * seen.width());
}

void draw_comparison(Workspace& space, const Box& place, const Box& seen) {
  const float x = drag_divider(space.view.divider, seen);
  const Box left{seen.min, {x, seen.max.y}};
  // Where the filters changed the shape, the original is fitted into the new one.
  const Box original = fit_inside(display_size(*space.display.before_format()), place).rounded();
  clear_box(left, palette::stage);
  space.display.before.draw(original, left);
  space.display.after.draw(place, {{x, seen.min.y}, seen.max});

  fill(Box::around({x, seen.center().y}, {2_dp, seen.height()}), palette::text);
  disc({x, seen.center().y}, 14_dp, palette::text);
  draw_icon(Box::around({x, seen.center().y}, {}), icons::sideways, palette::stage);
  draw_tag({x - 10_dp, seen.max.y - 12_dp}, "Before", Align::right);
  draw_tag({x + 10_dp, seen.max.y - 12_dp}, "After", Align::left);
}

/// Shows the picture as the filter gets it, and takes one drag as the filter's rectangle.
void draw_marking(Workspace& space, const Box& box) {
  Marking& marking = *space.view.marking;
  const std::vector<Slot>& slots = space.history.current().slots;
  const auto slot = std::ranges::find(slots, marking.slot_id, &Slot::id);
  if (slot == slots.end()) return;
  const Box place = fit_inside(display_size(*space.display.before_format()), box).rounded();
  space.display.before.draw(place, place);

  const Touch touch = touch_area("marking", box);
  if (touch.pressed) marking.anchor = mouse_place();
  const std::optional<Step> drawn =
      marking.anchor ? with_rectangle(slot->step, marking.picture, place, *marking.anchor, mouse_place())
                     : std::nullopt;
  if (!touch.held && drawn) {
    space.later([id = slot->id, step = *drawn](Workspace& then) {
      actions::replace_step(then, id, step);
      actions::end_marking(then);
    });
  }
  if (!touch.held) marking.anchor.reset();

  const Box marked = marking.anchor && !drawn
                         ? Box{place.min, place.min}
                         : rectangle_on_screen(drawn.value_or(slot->step), marking.picture, place).rounded();
  Box around = place;
  for (const Box& strip :
       {around.cut_top(marked.min.y - place.min.y), around.cut_bottom(place.max.y - marked.max.y),
        around.cut_left(marked.min.x - place.min.x), around.cut_right(place.max.x - marked.max.x)})
    fill(strip, with_alpha(palette::stage, 130));
  outline(marked, palette::accent, 0);
  draw_tag(box.inset(12_dp).max, drawn ? to_string(*drawn) : "Drag a rectangle  ·  Esc cancels",
           Align::right);
}

void zoom_and_pan(Workspace& space, Vec shape, const Box& box) {
  const Touch touch = touch_area("picture", box);
  const ImGuiIO& io = ImGui::GetIO();
  Viewpoint& viewpoint = space.view.viewpoint;
  if (touch.held && !touch.pressed) viewpoint.pan_by(vec(io.MouseDelta), shape, box);
  if (!touch.hovered) return;
  if (io.MouseWheel != 0) viewpoint.zoom_by(std::pow(1.25F, io.MouseWheel), mouse_place(), shape, box);
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) space.later(actions::toggle_fullscreen);
}

void draw_trouble(const Box& area, const std::string& cause, std::string_view outlook) {
  const float width = std::min(440_dp, area.width() - 24_dp);
  const float text_height =
      paragraph_size(cause, width - 70_dp).y + paragraph_size(outlook, width - 70_dp, Font::small).y;
  const Box card = Box::around(area.center(), {width, text_height + 46_dp}).rounded();
  fill(card, palette::card, 10_dp);
  Box body = card.inset(18_dp, 20_dp);
  draw_icon(body.cut_left(22_dp, 12_dp).cut_top(20_dp), icons::warning, palette::amber, 20_dp);
  flow_paragraph(body, cause, {}, 6_dp);
  flow_paragraph(body, outlook, caption);
}

}  // namespace

void draw_stage(Workspace& space, const Box& box) {
  const Region region("stage", box);
  space.view.stage = box;
  const std::optional<Frame>& picture = space.display.picture();
  if (space.view.marking && space.display.before_format()) {
    draw_marking(space, box);
  } else if (picture &&
             space.status.format) {  // Until a camera gives a frame, the texture holds the input before it.
    const Vec shape = display_size(picture->format);
    const Box place = space.view.viewpoint.place(shape, box).rounded();
    const Box seen = place.within(box);
    if (space.player.comparing() && space.display.before_format()) {
      draw_comparison(space, place, seen);
    } else {
      space.display.after.draw(place, seen);
    }
    zoom_and_pan(space, shape, box);
    if (!space.view.viewpoint.fits()) {
      const float percent = 100 * place.width() * space.window.pixels_per_unit() / shape.x;
      draw_tag(box.inset(12_dp).max, fmt::format("{:.0f}%  ·  Z fits", percent), Align::right);
    }
  }
  if (const std::optional<Error>& failure = space.player.failure()) {
    draw_trouble(box, sentence(failure->what()), "Change the filters or open another input to try again.");
  } else if (!space.status.feed.trouble.empty()) {
    draw_trouble(box, sentence(space.status.feed.trouble),
                 space.status.feed.kind == FeedFacts::Kind::stream
                     ? "The picture comes back as soon as the stream does."
                     : "The picture comes back as soon as the camera does.");
  }
}

}  // namespace reelay::ui
