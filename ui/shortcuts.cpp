#include "ui/shortcuts.hpp"

#include <algorithm>

#include "ui/actions.hpp"
#include "ui/widgets/containers.hpp"

namespace reelay::ui {
namespace {

template <int seconds>
void skip(Workspace& space) {
  Transport& transport = space.player.transport();
  transport.seek(transport.status().position + seconds);
}

void rewind_input(Workspace& space) { space.player.transport().seek(0); }

template <int percent>
void change_volume(Workspace& space) {
  space.preferences.volume = std::clamp(space.preferences.volume + percent, 0, 100);
  space.preferences.muted = false;
}

template <int percent>
void zoom(Workspace& space) {
  if (const auto& picture = space.display.picture()) {
    const Box& stage = space.view.stage;
    space.view.viewpoint.zoom_by(percent / 100.0F, stage.center(), display_size(picture->format), stage);
  }
}

template <int right, int down>
void pan(Workspace& space) {
  if (const auto& picture = space.display.picture()) {
    const Box& stage = space.view.stage;
    space.view.viewpoint.pan_by(vec_of(Point{right, down}) * (stage.height() / -4),
                                display_size(picture->format), stage);
  }
}

void zoom_to_pixels(Workspace& space) {
  if (const auto& picture = space.display.picture()) {
    const Vec shape = display_size(picture->format) * (1 / space.window.pixels_per_unit());
    space.view.viewpoint.show_actual_size(shape, space.view.stage);
  }
}

void zoom_to_fit(Workspace& space) { space.view.viewpoint = {}; }

/// For the button of a menu.
void press_button(Workspace& space, std::string_view id) {
  space.view.marking.reset();
  space.window.set_fullscreen(false);
  focus::press(id);
}

void open_source_menu(Workspace& space) { press_button(space, "source"); }
void open_virtual_camera_menu(Workspace& space) { press_button(space, "virtual"); }

void open_microphone_menu(Workspace& space) {
  if (!space.player.input().name.is_captured())
    throw Error(Fault::usage, "a microphone is for a camera or the screen");
  press_button(space, "microphone");
}

void open_catalog(Workspace& space) {
  if (!space.shows_filters()) actions::toggle_filters(space);
  focus::press("add");
}

bool has_sheet(const ViewState& view) { return !std::holds_alternative<std::monostate>(view.sheet); }

/// The arrows go as they point on the screen, however the picture is turned after the marked filter.
void nudge_marked(Workspace& space, Point arrow, bool resizes) {
  const ChainLayout* layout = space.layout();
  if (layout == nullptr || !space.marked_index()) return;
  const std::size_t index = *space.marked_index();
  const Warp back = space.marks_on_before()
                        ? Warp()
                        : layout->geometry.warp(layout->geometry.output(), index).value_or(Warp());
  const auto sign = [](float value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); };
  const Vec way = back(vec_of(arrow)) - back(Vec{});
  const Point step{sign(way.x), sign(way.y)};
  const int outward = arrow.x + arrow.y;  // It is the right or the lower edge that moves.
  // About a hundredth of the picture, and even.
  const int pixels = 2 * std::max(layout->geometry.format(index).size.height / 200, 1);
  actions::drag_marked(space, resizes ? Point{step.x * outward, step.y * outward} : Point{},
                       vec_of(step) * static_cast<float>(pixels));
}

void nudge_spot(Vec& spot, Point arrow, bool is_far) {
  spot = spot + vec_of(arrow) * (is_far ? 0.1F : 0.01F);
  spot = {std::clamp(spot.x, 0.0F, 1.0F), std::clamp(spot.y, 0.0F, 1.0F)};
}

/// Closes whatever is on top.
void go_back(Workspace& space) {
  ViewState& view = space.view;
  if (dismiss_menu()) return;
  if (view.dialog) {
    view.dialog.reset();
  } else if (has_sheet(view)) {
    view.sheet = {};
  } else if (view.marking) {
    view.marking.reset();
  } else if (focus::clear()) {
    return;
  } else if (view.ab) {
    view.ab = false;
  } else if (view.welcome) {
    view.welcome = false;
  } else {
    space.window.set_fullscreen(false);
  }
}

std::vector<ShortcutGroup> make_shortcuts() {
  namespace act = actions;
  return {
      {"Play",
       {{"Play or pause", {{"Space", act::toggle_pause}}},
        {"One frame back or on", {{",", act::step_back}, {".", act::step_on}}},
        {"5 seconds back or on", {{"Left", skip<-5>}, {"Right", skip<5>}}},
        {"A minute back or on", {{"Down", skip<-60>}, {"Up", skip<60>}}},
        {"To the beginning", {{"Home", rewind_input}}},
        {"In or out point", {{"I", act::set_in_point}, {"O", act::set_out_point}}},
        {"Clear both points", {{"X", act::clear_points}}},
        {"Loop", {{"L", act::toggle_loop}}},
        {"Quieter or louder", {{"9", change_volume<-10>}, {"0", change_volume<10>}}},
        {"Mute", {{"M", act::toggle_mute}}}}},
      {"View",
       {{"Before and after", {{"C", act::toggle_compare}}},
        {"Histogram and waveform", {{"H", act::toggle_scopes}}},
        {"Graph against stream", {{"A", act::toggle_ab_view}}},
        {"Graphs on or off", {{"G", act::toggle_graphs}}},
        {"Statistics", {{"T", act::toggle_statistics}}},
        {"Filter panel", {{"P", act::toggle_filters}}},
        {"Zoom out or in", {{"-", zoom<80>}, {"+", zoom<125>}, {"=", zoom<125>, false}}},
        {"Pan",
         {{"Shift+Arrow"},
          {"Shift+Left", pan<-1, 0>, false},
          {"Shift+Right", pan<1, 0>, false},
          {"Shift+Up", pan<0, -1>, false},
          {"Shift+Down", pan<0, 1>, false}}},
        {"Actual size, or fit", {{"1", zoom_to_pixels}, {"Z", zoom_to_fit}}},
        {"Full screen", {{"F", act::toggle_fullscreen}, {"F11", act::toggle_fullscreen, false}}},
        {"This sheet", {{"?", act::toggle_keys_sheet}, {"F1", act::toggle_keys_sheet, false}}}}},
      {"Edit",
       {{"Next control", {{"Tab"}}},
        {"Press it", {{"Enter"}}},
        {"Move a slider", {{"Left"}, {"Right"}}},
        {"Move a card", {{"Up"}, {"Down"}}},
        {"Close or go back", {{"Esc", go_back}}},
        {"Add a filter", {{"N", open_catalog}}},
        {"Undo", {{"Ctrl+Z", act::undo}}},
        {"Redo", {{"Ctrl+Shift+Z", act::redo}, {"Ctrl+Y", act::redo, false}}},
        {"Save as a preset", {{"Ctrl+S", act::save_as_preset}}},
        {"Copy the convert line", {{"Ctrl+C", act::copy_convert_line}}}}},
      {"In and out",
       {{"Open a file or a URL", {{"Ctrl+O", act::choose_file}}},
        {"Cameras and the screen", {{"D", open_source_menu}}},
        {"Microphone", {{"K", open_microphone_menu}}},
        {"Save a still", {{"S", act::save_still}}},
        {"Record", {{"R", act::toggle_recording}}},
        {"Virtual camera", {{"V", open_virtual_camera_menu}}},
        {"Go live", {{"B", act::open_live_sheet}}},
        {"Export", {{"Ctrl+E", act::export_file}}},
        {"Quit", {{"Q", act::quit}, {"Ctrl+Q", act::quit, false}}}}},
  };
}

}  // namespace

std::span<const ShortcutGroup> shortcut_groups() {
  static const std::vector<ShortcutGroup> groups = make_shortcuts();
  return groups;
}

bool is_typed(const std::string& key) {
  const bool leaves_dialog = key == "Esc" && is_dialog_open();
  return focus::is_typing() && !leaves_dialog && !key.ends_with("Tab") && focus::arrow_of(key).y == 0;
}

void press(Workspace& space, const std::string& key) {
  if (is_typed(key) || focus::steer(key)) return;
  ViewState& view = space.view;
  const bool is_asked = view.dialog || (has_sheet(view) && !std::holds_alternative<KeysSheet>(view.sheet));
  if ((is_asked || focus::is_typing()) && key != "Esc") return;
  if (const Point arrow = focus::arrow_of(key); view.marking && arrow != Point{}) {
    const bool is_shifted = key.starts_with("Shift+");
    std::optional<Vec>& spot = view.marking->spot;
    return spot ? nudge_spot(*spot, arrow, is_shifted) : nudge_marked(space, arrow, is_shifted);
  }
  for (const ShortcutGroup& group : shortcut_groups())
    for (const Shortcut& shortcut : group.shortcuts)
      for (const Shortcut::Key& known : shortcut.keys)
        if (known.name == key && known.action != nullptr) known.action(space);
}

}  // namespace reelay::ui
