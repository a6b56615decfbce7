#include <algorithm>

#include "pipeline/media/request/names.hpp"
#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

Icon icon_of(FeedFacts::Kind kind) { return kind == FeedFacts::Kind::camera ? icons::camera : icons::film; }

void add_cameras(Workspace& space, Menu& menu) {
  menu.heading("Cameras");
  bool any = false;
  for (const VideoDevice& device : space.devices) {
    any = any || device.may_capture();
    if (device.may_capture() && menu.item({device.name, device.path, icons::camera}))
      space.later([path = device.path](Workspace& then) { actions::open_camera(then, path, {}); });
  }
  if (!any) menu.item({.label = "None found", .enabled = false});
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
  const Button spec{.label = label, .tip = "The camera's size and rate", .drops = true};
  const Box box = row.cut_left(std::min(spec.width(), row.width()), 10_dp);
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
                    .icon = icon_of(feed.kind),
                    .tip = "Choose a file or a camera",
                    .look = Button::Look::filled,
                    .drops = true};
  const Box box = row.cut_left(std::min({spec.width(), 320_dp, row.width()}), 10_dp);
  if (button("source", box, spec)) {
    space.scan_devices();
    open_menu("sources");
  }
  if (Menu menu{"sources", box, 340_dp}) {
    if (menu.item({"Open a file…", "Ctrl+O", icons::folder})) space.later(actions::choose_file);
    if (menu.item({"Demo picture", "", icons::film}))
      space.later([](Workspace& then) { actions::open_input(then, demo_name); });
    menu.separator();
    add_cameras(space, menu);
    add_recent_files(space, menu);
  }
  flow_mode_menu(space, row);
}

}  // namespace reelay::ui
