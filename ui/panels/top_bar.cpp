#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

void cut_separator(Box& row) {
  const Box strip = row.cut_right(11_dp, 2_dp);
  fill(Box::around(strip.center(), {1, 18_dp}).rounded(), palette::field);
}

void flow_virtual_camera(Workspace& space, Box& row) {
  const std::string device = space.outputs.virtual_camera();
  const Button spec{.label = device.empty() ? "" : "Live",
                    .icon = icons::broadcast,
                    .tip = "Virtual camera: send the picture to OBS or a video call",
                    .lit = !device.empty()};
  const Box box = row.cut_right(spec.width(), 2_dp);
  if (button("virtual", box, spec)) {
    space.scan_devices();
    open_menu("virtual");
  }
  Menu menu("virtual", box, 340_dp);
  if (!menu) return;
  menu.heading("Virtual camera");
  if (!device.empty()) {
    if (menu.item({"Stop sending", device, icons::stop}))
      space.later([](Workspace& then) { then.outputs.stop_virtual_camera(); });
    return;
  }
  bool any = false;
  for (const VideoDevice& found : space.devices) {
    any = any || found.takes_video;
    if (found.takes_video && menu.item({found.name, found.path, icons::broadcast}))
      space.later([path = found.path](Workspace& then) { then.outputs.start_virtual_camera(path); });
  }
  if (any) return;
  menu.note("There is no v4l2loopback device yet. Create one with:");
  menu.note(loopback_command);
  if (menu.item({.label = "Copy this command", .icon = icons::terminal}))
    space.window.set_clipboard(std::string(loopback_command));
}

}  // namespace

void draw_top_bar(Workspace& space, const Box& box) {
  clear_box(box, palette::panel);
  const Region region("top bar", box);
  fill(Box(box).cut_bottom(1), palette::outline);
  Box row = box.inset(8_dp, 6_dp);
  const bool roomy = box.width() >= 1100_dp;
  const auto wordy = [&](std::string_view label) { return roomy ? label : ""; };
  const ViewState& view = space.view;

  right_button(space, row, "panel", {"", icons::sidebar, "Filter panel\tP", {}, space.shows_filters()},
               actions::toggle_filters);
  right_button(space, row, "keys", {"", icons::keys, "All keys\t?"}, actions::toggle_keys_sheet);
  cut_separator(row);
  right_button(space, row, "export", {wordy("Export"), icons::save, "Export the whole file\tCtrl+E"},
               actions::export_file);
  flow_virtual_camera(space, row);
  const std::optional<double> recorded = space.outputs.recorded();
  const std::string clock = recorded ? clock_label(*recorded) : "";
  right_button(space, row, "record",
               {.label = clock,
                .icon = recorded ? icons::stop : icons::record,
                .tip = recorded ? "Stop recording\tR" : "Record\tR",
                .lit = recorded.has_value(),
                .light = palette::red},
               actions::toggle_recording);
  right_button(space, row, "still", {"", icons::still, "Save a still\tS"}, actions::save_still);
  cut_separator(row);
  right_button(space, row, "ab", {wordy("A/B"), icons::gauge, "Graph against stream mode\tA", {}, view.ab},
               actions::toggle_ab_view);
  right_button(
      space, row, "scopes",
      {wordy("Scopes"), icons::scopes, "Histogram and waveform\tH", {}, space.preferences.show_scopes},
      actions::toggle_scopes);
  // Marking borrows the comparison for the picture that its filter gets.
  const bool comparing = view.marking ? view.marking->was_comparing : space.player.comparing();
  right_button(space, row, "compare",
               {wordy("Compare"), icons::compare, "Before and after\tC", {}, comparing},
               actions::toggle_compare);
  row.cut_right(12_dp);

  draw_icon(row.cut_left(30_dp, 4_dp), icons::logo, palette::accent, 20_dp);
  if (roomy) flow_text(row, "Reelay", {Font::strong}, 16_dp);
  flow_source_menu(space, row);
  if (space.player.opening()) {
    flow_text(row, "Opening…", caption);
  } else if (space.status.format) {
    flow_text(row, format_label(*space.status.format), caption);
  }
}

}  // namespace reelay::ui
