#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ui/model/view_geometry.hpp"

/// Which control has the keyboard. Dear ImGui's own navigation differs too much between its versions, and
/// would take the arrow keys from the player.
namespace reelay::ui::focus {

enum class Role : std::uint8_t {
  none,      ///< For the mouse alone.
  button,    ///< Takes Enter, as all others do.
  sideways,  ///< Takes Left and Right.
  upright,   ///< Takes Up and Down.
  item,      ///< Of a menu, which takes Up, Down and the first letters of a label.
};

/// What the keyboard has done to a control.
struct Keyed {
  bool focused = false;
  bool arrived = false;  ///< It has got the focus just now.
  bool entered = false;
  Point step;  ///< By the arrow keys, and ten times as far with Shift.
};

/// For each control as it is drawn. It draws the ring around the one that has the focus.
Keyed join(const char* id, const Box& box, Role role, std::string_view label = {});
/// Gives the focus to the next control that joins. With `shown`, it gets the ring even after a click.
void take(bool shown = false);
/// For a field that the mouse has entered, so that Tab goes on from there.
void keep_at(const char* id);
/// For a field that has the keys, or is about to get them.
void note_typing();
/// After all controls have been drawn.
void end_frame();

// Between frames.
/// True if the key was for a control, which gets it when it is next drawn.
bool steer(const std::string& key);
/// Presses the button with that id, as Tab and Enter would.
void press(std::string_view id);
/// True if a ring was shown.
bool clear();
bool is_shown();
bool is_typing();
/// The step of a key such as "Shift+Left", without Shift's factor.
Point arrow_of(std::string_view key);

}  // namespace reelay::ui::focus
