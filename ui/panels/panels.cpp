#include "ui/panels/panels.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/overloaded.hpp"

namespace reelay::ui {
namespace {

void draw_panel_edge(Workspace& space, const Box& box) {
  const Region region("panel edge", box, Region::Layer::floating);
  const Touch touch = touch_area("edge", box);
  if (!touch.hovered && !touch.held) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  fill(Box(box).cut_left(2_dp), palette::accent);
  if (!touch.held) return;
  const float width = (screen_box().max.x - mouse_place().x) * 100 / 100_dp;
  space.preferences.panel_width =
      std::clamp(static_cast<int>(width), Preferences::least_panel_width, Preferences::most_panel_width);
}

void draw_dialogs(Workspace& space) {
  ViewState& view = space.view;
  const Overloaded draw{[](std::monostate&) { return false; },
                        [&](auto& sheet) { return draw_sheet(space, sheet); }};
  if (view.dialog) {
    if (!view.dialog->draw(space)) view.dialog.reset();
  } else if (!std::visit(draw, view.sheet)) {
    view.sheet = {};
  }
  if (!view.dialog && std::holds_alternative<std::monostate>(view.sheet)) dismiss_dialog();
}

/// The statistics, and a stream's figures under them. Returns what they leave of the area.
Box draw_figures(Workspace& space, Box area) {
  if (space.preferences.show_statistics && !space.view.marking) area.min.y = draw_overlay(space, area).max.y;
  if (const std::optional<StreamFigures> stream = space.outputs.streamed()) {
    draw_stream_figures(*stream, area.inset(12_dp, 8_dp));
    area.cut_top(38_dp);
  }
  return area;
}

}  // namespace

void right_button(Workspace& space, Box& row, const char* id, const Button& spec, Workspace::Action action) {
  if (button(id, row.cut_right(spec.width(), 2_dp), spec)) space.later(std::move(action));
}

void left_button(Workspace& space, Box& row, const char* id, const Button& spec, Workspace::Action action) {
  if (button(id, row.cut_left(spec.width(), 2_dp), spec)) space.later(std::move(action));
}

void draw_percent_bar(Box row, std::string_view activity, double share) {
  flow_text(row, activity, {}, 12_dp);
  draw_text(row.cut_right(44_dp), fmt::format("{:.0f}%", 100 * share),
            {Font::small, palette::muted, Align::center});
  progress_bar(row.with_height(6_dp).rounded(), static_cast<float>(share));
}

void draw_panels(Workspace& space, std::span<const Message> messages) {
  const bool fullscreen = space.window.fullscreen();
  Box rest = screen_box();
  clear_box(rest, palette::stage);
  const Box top = fullscreen ? Box{} : rest.cut_top(44_dp);
  const float panel_width = std::min(dp(static_cast<float>(space.preferences.panel_width)), rest.width() / 2);
  const Box side = space.shows_filters() ? rest.cut_right(panel_width) : Box{};
  // In full screen the picture does not move for the bar, which lies over it while the mouse is in use.
  const bool floating_bar = fullscreen && !space.view.ab && !space.preferences.show_scopes;
  const Box bottom = floating_bar ? Box(rest).cut_bottom(44_dp) : rest.cut_bottom(44_dp);

  // Tab goes through them in this order.
  if (!fullscreen) draw_top_bar(space, top);
  if (space.view.ab) {
    draw_ab_view(space, draw_figures(space, rest));
  } else {
    if (space.preferences.show_scopes)
      draw_scopes(space, rest.cut_bottom(std::min(168_dp, rest.height() / 3)));
    draw_stage(space, rest);
    draw_figures(space, rest);
    if (space.view.welcome) draw_welcome(space, rest);
  }
  if (!floating_bar || space.view.mouse_active) {
    draw_transport_bar(space, bottom);
  } else {
    ImGui::SetMouseCursor(ImGuiMouseCursor_None);
  }
  if (space.shows_filters()) {
    draw_filter_panel(space, side);
    draw_panel_edge(space, Box(side).cut_left(5_dp));
  }
  draw_model_offer(space, rest);
  draw_toasts(space, {rest.min, {rest.max.x, std::min(rest.max.y, bottom.min.y)}}, messages);
  draw_dialogs(space);
}

}  // namespace reelay::ui
