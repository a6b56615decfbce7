#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ui/widgets/icons.hpp"
#include "ui/widgets/paint.hpp"

/// Controls that fill the box they are given. A tip may end in a tab and the key that does the same.
namespace reelay::ui {

/// How long the mouse rests before a tip shows, in seconds.
inline constexpr double tip_delay = 0.45;

struct Touch {
  bool hovered = false;
  bool pressed = false;  ///< In this frame.
  bool held = false;
  bool clicked = false;  ///< Released inside.
};

Touch touch_area(const char* id, const Box& box, std::string_view tip = {});
/// For what takes no clicks.
void tip_over(const Box& box, std::string_view tip);
Vec mouse_place();

struct Button {
  enum class Look : std::uint8_t { quiet, filled, primary };

  std::string_view label;
  Icon icon;
  std::string_view tip;
  Look look = Look::quiet;
  bool lit = false;  ///< What it switches is on.
  bool enabled = true;
  bool drops = false;  ///< Shows an arrow, as it opens a menu.
  Color light = palette::accent;

  float width() const;
};

bool button(const char* id, const Box& box, const Button& spec);
/// True when it was flipped.
bool toggle(const char* id, const Box& box, bool on, std::string_view tip = {});
/// The segment that was clicked.
std::optional<std::size_t> segments(const char* id, const Box& box, std::span<const std::string_view> labels,
                                    std::size_t selected, Color light = palette::text);
/// Segments if they fit, else a list that drops.
std::optional<std::size_t> choice(const char* id, const Box& box, std::span<const std::string_view> labels,
                                  std::size_t selected);

struct Slide {
  Touch touch;
  float share = 0;  ///< Under the mouse, from 0 to 1.
};

Slide slider(const char* id, const Box& box, float share, Color light = palette::accent);

struct Typing {
  bool entered = false;   ///< With the Enter key.
  bool finished = false;  ///< Changed, and then entered or left.
};

/// What a field makes of the text. It cannot hold stray bytes, nor emoji in most builds of ImGui.
std::string as_typed(std::string_view text);
Typing text_field(const char* id, const Box& box, std::string& text, const char* hint = "",
                  bool focus = false);
void progress_bar(const Box& box, float share, Color color = palette::accent);
/// Draws a key's name as a cap at the left of `row`, which loses that much.
void flow_key_cap(Box& row, std::string_view key);

}  // namespace reelay::ui
