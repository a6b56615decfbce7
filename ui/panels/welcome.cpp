#include <algorithm>

#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

struct Suggestion {
  std::string label;
  Icon icon;
  std::string input;
};

/// Cameras, then recent files.
std::vector<Suggestion> suggestions(const Workspace& space) {
  std::vector<Suggestion> found;
  for (const VideoDevice& device : space.devices.video)
    if (device.may_capture()) found.push_back({device.name, icons::camera, device.path});
  for (const std::string& path : space.preferences.recent_files)
    found.push_back({input_label(path), icons::file, path});
  return found;
}

}  // namespace

void draw_welcome(Workspace& space, const Box& area) {
  const Box place = area.inset(12_dp, 20_dp);
  const Vec size{std::min(600_dp, place.width()), 118_dp};
  const Box box = Box::at({place.center().x - size.x / 2, place.max.y - size.y}, size).rounded();
  const Region region("welcome", box, Region::Layer::floating);
  fill(box, palette::panel, 10_dp);
  outline(box, palette::field, 10_dp);

  Box body = box.inset(18_dp, 14_dp);
  Box header = body.cut_top(26_dp);
  if (button("close", header.cut_right(26_dp), {.icon = icons::close, .tip = "Keep watching the demo\tEsc"}))
    space.view.welcome = false;
  draw_text(header, "Filter your own video", {Font::title});
  const bool has_camera = std::ranges::any_of(space.devices.video, &VideoDevice::may_capture);
  draw_text(
      body.cut_top(20_dp, 10_dp),
      has_camera ? "Pick a camera, or open or drop a file." : "Open or drop a file. No camera was found.",
      caption);

  left_button(space, body, "open", {"Open a file", icons::folder, "", Button::Look::primary},
              actions::choose_file);
  int number = 0;
  for (const Suggestion& suggestion : suggestions(space)) {
    body.cut_left(6_dp);
    const Button spec{suggestion.label, suggestion.icon, suggestion.input, Button::Look::filled};
    if (body.width() < std::min(spec.width(), 220_dp)) break;
    const Named named(number++);
    if (button("input", body.cut_left(std::min({spec.width(), 220_dp, body.width()}), 2_dp), spec))
      space.later([name = suggestion.input](Workspace& then) { actions::open_input(then, name); });
  }
}

}  // namespace reelay::ui
