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

void zoom_to_pixels(Workspace& space) {
  if (const auto& picture = space.display.picture()) {
    const Vec shape = display_size(picture->format) * (1 / space.window.pixels_per_unit());
    space.view.viewpoint.show_actual_size(shape, space.view.stage);
  }
}

void zoom_to_fit(Workspace& space) { space.view.viewpoint = {}; }

void quit(Workspace& space) { space.window.request_close(); }

/// Closes whatever is on top.
void go_back(Workspace& space) {
  ViewState& view = space.view;
  if (view.dialog || view.keys || any_menu_open()) {
    view.dialog.reset();
    view.keys = false;
    dismiss_menus();
    ImGui::GetIO().WantTextInput = false;  // Or keys would count as typing until the next drawing.
  } else if (view.marking) {
    actions::end_marking(space);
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
        {"Loop", {{"L", act::toggle_loop}}},
        {"Quieter or louder", {{"9", change_volume<-10>}, {"0", change_volume<10>}}},
        {"Mute", {{"M", act::toggle_mute}}},
        {"Graphs on or off", {{"G", act::toggle_graphs}}}}},
      {"View",
       {{"Before and after", {{"C", act::toggle_compare}}},
        {"Histogram and waveform", {{"H", act::toggle_scopes}}},
        {"Graph against stream", {{"A", act::toggle_ab_view}}},
        {"Filter panel", {{"P", act::toggle_filters}}},
        {"Zoom out or in", {{"-", zoom<80>}, {"+", zoom<125>}, {"=", zoom<125>, false}}},
        {"Actual size, or fit", {{"1", zoom_to_pixels}, {"Z", zoom_to_fit}}},
        {"Full screen", {{"F", act::toggle_fullscreen}, {"F11", act::toggle_fullscreen, false}}},
        {"This sheet", {{"?", act::toggle_keys_sheet}, {"F1", act::toggle_keys_sheet, false}}},
        {"Close or go back", {{"Esc", go_back}}}}},
      {"Edit and save",
       {{"Open a file", {{"Ctrl+O", act::choose_file}, {"O", act::choose_file, false}}},
        {"Undo", {{"Ctrl+Z", act::undo}}},
        {"Redo", {{"Ctrl+Shift+Z", act::redo}, {"Ctrl+Y", act::redo, false}}},
        {"Save as a preset", {{"Ctrl+S", act::save_as_preset}}},
        {"Copy the convert line", {{"Ctrl+C", act::copy_convert_line}}},
        {"Save a still", {{"S", act::save_still}}},
        {"Start or stop recording", {{"R", act::toggle_recording}}},
        {"Export the whole file", {{"Ctrl+E", act::export_file}}},
        {"Quit", {{"Q", quit}, {"Ctrl+Q", quit, false}}}}},
  };
}

}  // namespace

std::span<const ShortcutGroup> shortcut_groups() {
  static const std::vector<ShortcutGroup> groups = make_shortcuts();
  return groups;
}

void press(Workspace& space, const std::string& key) {
  const bool typing = ImGui::GetIO().WantTextInput;
  if (space.view.dialog ? key != "Esc" : typing) return;
  for (const ShortcutGroup& group : shortcut_groups())
    for (const Shortcut& shortcut : group.shortcuts)
      for (const Shortcut::Key& known : shortcut.keys)
        if (known.name == key) known.action(space);
}

}  // namespace reelay::ui
