#include <algorithm>

#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

void cut_separator(Box& row) {
  const Box strip = row.cut_right(11_dp, 2_dp);
  fill(Box::around(strip.center(), {1, 18_dp}).rounded(), palette::field);
}

void draw_virtual_camera_menu(Workspace& space, const Box& anchor) {
  Menu menu("virtual", anchor, 340_dp);
  if (!menu) return;
  menu.heading("Virtual camera");
  if (const std::string device = space.outputs.virtual_camera(); !device.empty()) {
    if (menu.item({"Stop sending", device, icons::stop}))
      space.later([](Workspace& then) { then.outputs.stop_virtual_camera(); });
    return;
  }
  std::vector<VideoDevice> found = space.devices.video;
  std::erase_if(found, [](const VideoDevice& device) { return !device.takes_video; });
  std::ranges::stable_partition(
      found, [&](const auto& each) { return each.path == space.preferences.virtual_camera; });
  for (const VideoDevice& device : found) {
    if (menu.item({"Send to " + device.name, device.path, icons::camera}))
      space.later([path = device.path](Workspace& then) { actions::start_virtual_camera(then, path); });
  }
  if (!found.empty()) return;
  menu.note("There is no v4l2loopback device yet. Create one with:");
  menu.note(loopback_command);
  if (menu.item({.label = "Copy this command", .icon = icons::terminal}))
    space.window.set_clipboard(std::string(loopback_command));
}

void flow_virtual_camera(Workspace& space, Box& row, bool wordy) {
  const bool runs = !space.outputs.virtual_camera().empty();
  const Button spec{.label = wordy ? "Virtual camera" : "",
                    .icon = icons::camera,
                    .tip = "Virtual camera: send the picture to a video call or OBS\tV",
                    .lit = runs};
  const Box box = row.cut_right(spec.width(), 2_dp);
  if (button("virtual", box, spec)) {
    space.scan_devices();
    open_menu("virtual");
  }
  draw_virtual_camera_menu(space, box);
}

void flow_outputs(Workspace& space, Box& row, bool wordy) {
  right_button(space, row, "export", {wordy ? "Export" : "", icons::save, "Export the file\tCtrl+E"},
               actions::export_file);
  const bool is_live = space.outputs.streamed().has_value();
  right_button(space, row, "live",
               {.label = is_live ? "Live" : (wordy ? "Go live" : ""),
                .icon = icons::broadcast,
                .tip = is_live ? "The stream's figures, and its end\tB" : "Go live: send to a server\tB",
                .lit = is_live,
                .light = palette::red},
               actions::open_live_sheet);
  flow_virtual_camera(space, row, wordy);
  const std::optional<double> recorded = space.outputs.recorded();
  const std::string label = recorded ? clock_label(*recorded) : (wordy ? "Record" : "");
  right_button(space, row, "record",
               {.label = label,
                .icon = recorded ? icons::stop : icons::record,
                .tip = recorded ? "Stop recording\tR" : "Record\tR",
                .lit = recorded.has_value(),
                .light = palette::red},
               actions::toggle_recording);
  right_button(space, row, "still", {"", icons::still, "Save a still\tS"}, actions::save_still);
}

void flow_views(Workspace& space, Box& row, bool wordy) {
  const Preferences& preferences = space.preferences;
  right_button(space, row, "ab",
               {wordy ? "A/B" : "", icons::gauge, "Graph against stream mode\tA", {}, space.view.ab},
               actions::toggle_ab_view);
  right_button(space, row, "statistics", {"", icons::info, "Statistics\tT", {}, preferences.show_statistics},
               actions::toggle_statistics);
  right_button(
      space, row, "scopes",
      {wordy ? "Scopes" : "", icons::scopes, "Histogram and waveform\tH", {}, preferences.show_scopes},
      actions::toggle_scopes);
  right_button(space, row, "compare",
               {wordy ? "Compare" : "", icons::compare, "Before and after\tC", {}, space.view.comparing},
               actions::toggle_compare);
}

}  // namespace

void draw_top_bar(Workspace& space, const Box& box) {
  clear_box(box, palette::panel);
  const Region region("top bar", box);
  fill(Box(box).cut_bottom(1), palette::outline);
  Box row = box.inset(8_dp, 6_dp);
  right_button(space, row, "panel", {"", icons::sidebar, "Filter panel\tP", {}, space.shows_filters()},
               actions::toggle_filters);
  right_button(space, row, "keys", {"", icons::keys, "All keys\t?"}, actions::toggle_keys_sheet);
  cut_separator(row);
  flow_outputs(space, row, box.width() >= 1100_dp);
  cut_separator(row);
  if (space.view.marking) return flow_marking_tools(space, row);
  flow_views(space, row, box.width() >= 1240_dp);
  row.cut_right(8_dp);

  if (box.width() >= 900_dp) draw_icon(row.cut_left(30_dp, 6_dp), icons::logo, palette::accent, 20_dp);
  flow_source_menu(space, row);
  const std::string state = space.player.opening() ? "Opening…"
                            : space.status.format  ? format_label(*space.status.format)
                                                   : "";
  if (text_width(state, Font::small) <= row.width()) draw_text(row, state, caption);
}

}  // namespace reelay::ui
