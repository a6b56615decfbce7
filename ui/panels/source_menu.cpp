#include <algorithm>

#include "pipeline/media/request/names.hpp"
#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

Icon icon_of(const InputName& input) {
  return input.is(InputName::Kind::screen) ? icons::screen
         : input.is_captured()             ? icons::camera
                                           : icons::film;
}

void add_cameras(Workspace& space, Menu& menu) {
  std::vector<VideoDevice> cameras = space.devices.video;
  // Its own picture would come back in.
  std::erase_if(cameras, [&](const VideoDevice& device) {
    return !device.may_capture() || device.path == space.outputs.virtual_camera();
  });
  menu.heading("Cameras");
  for (const VideoDevice& camera : cameras) {
    if (menu.item({camera.name, camera.path, icons::camera}))
      space.later([path = camera.path](Workspace& then) { actions::open_camera(then, path, {}); });
  }
  if (cameras.empty()) menu.item({.label = "None found", .enabled = false});
  if (cameras.empty() || !space.player.input().name.is(InputName::Kind::screen)) return;
  menu.separator();
  menu.heading("Over the screen");
  for (const VideoDevice& camera : cameras) {
    if (menu.item({"Lay over: " + camera.name, camera.path, icons::plus}))
      space.later([path = camera.path](Workspace& then) { actions::lay_camera_over(then, path); });
  }
}

void add_recent_files(Workspace& space, Menu& menu) {
  if (space.preferences.recent_files.empty()) return;
  menu.separator();
  menu.heading("Recent");
  for (const std::string& path : space.preferences.recent_files) {
    if (menu.item({input_label(path), "", icons::file}))
      space.later([path](Workspace& then) { actions::open_input(then, path); });
  }
}

void flow_mode_menu(Workspace& space, Box& row) {
  const std::optional<CameraMode>& current = space.status.feed.camera_mode;
  if (!current || space.status.feed.camera_modes.empty()) return;
  const std::string label = to_string(*current);
  Button spec{.label = label, .icon = {}, .tip = "The camera's size and rate", .drops = true};
  if (spec.width() > row.width()) spec = {.icon = icons::down, .tip = spec.tip};
  const Box box = row.cut_left(spec.width(), 10_dp);
  if (button("mode", box, spec)) open_menu("modes");
  if (Menu menu{"modes", box, 240_dp}) {
    for (const CameraMode& mode : space.status.feed.camera_modes) {
      if (!menu.item({.label = to_string(mode), .icon = mode == *current ? icons::check : Icon{}})) continue;
      space.later([mode](Workspace& then) {
        actions::open_camera(then, then.player.input().name.text(), request_for(mode));
      });
    }
  }
}

}  // namespace

void flow_source_menu(Workspace& space, Box& row) {
  const FeedFacts& feed = space.status.feed;
  const Button spec{.label = feed.title,
                    .icon = icon_of(space.player.input().name),
                    .tip = "Choose a file, a URL, a camera or the screen\tD",
                    .look = Button::Look::filled,
                    .drops = true};
  const Box box = row.cut_left(
      std::min({spec.width(), 320_dp, row.width() - (feed.camera_modes.empty() ? 0 : 36_dp)}), 4_dp);
  if (button("source", box, spec)) {
    space.scan_devices();
    open_menu("sources");
  }
  if (Menu menu{"sources", box, 380_dp}) {
    if (menu.item({"Open a file or a URL…", "Ctrl+O", icons::folder})) space.later(actions::choose_file);
    if (menu.item({"Screen", "", icons::screen}))
      space.later([](Workspace& then) { actions::open_input(then, "screen"); });
    if (menu.item({"Demo picture", "", icons::film}))
      space.later([](Workspace& then) { actions::open_input(then, demo_name); });
    menu.separator();
    add_cameras(space, menu);
    add_recent_files(space, menu);
  }
  flow_mode_menu(space, row);
}

}  // namespace reelay::ui
