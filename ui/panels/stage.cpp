#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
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
  const Touch touch = touch_area("divider", Box::around({x, seen.center().y}, {28_dp, seen.height()}), {},
                                 focus::Role::sideways);
  if (touch.hovered || touch.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  share = std::clamp(touch.held ? (mouse_place().x - seen.min.x) / std::max(seen.width(), 1.0F)
                                : share + static_cast<float>(touch.step.x) / 100,
                     0.0F, 1.0F);
  return std::round(seen.min.x + share * seen.width());
}

void draw_comparison(Workspace& space, const Box& place, const Box& seen) {
  const float x = drag_divider(space.view.divider, seen);
  const Box left{seen.min, {x, seen.max.y}};
  // Where `follow` has changed the shape, the original is fitted into the new one.
  const Box original = fit_inside(display_size(space.display.picture_before()->format), place).rounded();
  clear_box(left, palette::stage);
  space.display.before.draw(original, left);
  space.display.after.draw(place, {{x, seen.min.y}, seen.max});

  fill(Box::around({x, seen.center().y}, {2_dp, seen.height()}), palette::text);
  disc({x, seen.center().y}, 14_dp, palette::text);
  draw_icon(Box::around({x, seen.center().y}, {}), icons::sideways, palette::stage);
  draw_tag({x - 10_dp, seen.max.y - 12_dp}, "Before", Align::right);
  draw_tag({x + 10_dp, seen.max.y - 12_dp}, "After", Align::left);
}

void zoom_and_pan(Workspace& space, const Touch& touch, Vec shape, const Box& box, bool is_mouse_free) {
  const ImGuiIO& io = ImGui::GetIO();
  Viewpoint& viewpoint = space.view.viewpoint;
  if (is_mouse_free && touch.held && !touch.pressed) viewpoint.pan_by(vec(io.MouseDelta), shape, box);
  if (!touch.hovered) return;
  if (io.MouseWheel != 0) viewpoint.zoom_by(std::pow(1.25F, io.MouseWheel), mouse_place(), shape, box);
  if (is_mouse_free && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
    space.later(actions::toggle_fullscreen);
}

void draw_picture(Workspace& space, const Box& box) {
  Display& display = space.display;
  const ViewState& view = space.view;
  const bool has_before = display.picture_before().has_value();
  const bool shows_before = space.marks_on_before() && has_before;
  const Vec shape = display_size((shows_before ? display.picture_before() : display.picture())->format);
  const Box place = view.viewpoint.place(shape, box).rounded();
  const Box seen = place.within(box);
  if (view.comparing && !view.marking && has_before) {
    draw_comparison(space, place, seen);
  } else {
    (shows_before ? display.before : display.after).draw(place, seen);
  }

  const Touch touch = touch_area("picture", box);
  std::string hint;
  bool is_mouse_free = !view.marking;
  if (view.marking) {
    if (shows_before || !space.marks_on_before()) hint = draw_handles(space, touch, place);
  } else if (view.viewpoint.fits() && !view.comparing) {
    is_mouse_free = !offer_handles(space, touch, place);
  }
  zoom_and_pan(space, touch, shape, box, is_mouse_free);
  if (hint.empty() && !view.viewpoint.fits())
    hint = fmt::format("{:.0f}%  ·  Z fits", 100 * place.width() * space.window.pixels_per_unit() / shape.x);
  if (!hint.empty()) draw_tag(box.inset(12_dp).max, hint, Align::right);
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
  // Until a camera gives a frame, the texture holds the input before it.
  if (space.display.picture() && space.status.format) draw_picture(space, box);
  if (const std::optional<Error>& failure = space.player.failure()) {
    draw_trouble(box, sentence(printable(failure->what())),
                 "Change the filters or open another input to try again.");
  } else if (!space.status.feed.trouble.empty()) {
    draw_trouble(box, sentence(printable(space.status.feed.trouble)),
                 space.status.feed.kind == FeedFacts::Kind::stream
                     ? "The picture comes back as soon as the stream does."
                     : "The picture comes back as soon as the camera does.");
  }
}

}  // namespace reelay::ui
