#include "ui/panels/panels.hpp"

#include <fmt/core.h>

#include <algorithm>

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
  std::optional<FileDialog>& dialog = space.view.dialog;
  if (dialog) {
    if (!dialog->draw(space)) dialog.reset();
  } else if (space.view.keys) {
    draw_keys_sheet(space);
  }
  if (!dialog && !space.view.keys) dismiss_dialog();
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

  if (space.view.ab) {
    const Box overlay = draw_overlay(space, rest);
    draw_ab_view(space, {{rest.min.x, overlay.max.y}, rest.max});
  } else {
    if (space.preferences.show_scopes)
      draw_scopes(space, rest.cut_bottom(std::min(168_dp, rest.height() / 3)));
    draw_stage(space, rest);
    draw_overlay(space, rest);
    if (space.view.welcome) draw_welcome(space, rest);
  }
  if (!fullscreen) draw_top_bar(space, top);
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
