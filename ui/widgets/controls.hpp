#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ui/widgets/focus.hpp"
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
  bool clicked = false;  ///< Released inside, or entered.
  Point step;            ///< By the arrow keys.
};

Touch touch_area(const char* id, const Box& box, std::string_view tip = {},
                 focus::Role role = focus::Role::none, std::string_view label = {});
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
  focus::Role role = focus::Role::button;

  float width() const;
};

bool button(const char* id, const Box& box, const Button& spec);
void draw_toggle(const Box& box, bool on, bool hovered);
/// True when it was flipped.
bool toggle(const char* id, const Box& box, bool on, std::string_view tip = {});
/// The segment that was clicked.
std::optional<std::size_t> segments(const char* id, const Box& box, std::span<const std::string_view> labels,
                                    std::size_t selected, Color light = palette::text);
float segments_width(std::span<const std::string_view> labels);
/// Segments if they fit, else a list that drops.
std::optional<std::size_t> choice(const char* id, const Box& box, std::span<const std::string_view> labels,
                                  std::size_t selected);

struct Slide {
  Touch touch;
  float share = 0;     ///< Under the mouse, or where a key has put it; from 0 to 1.
  bool moved = false;  ///< By either.
};

Slide slider(const char* id, const Box& box, float share, Color light = palette::accent);
/// Where the shares from 0 to 1 lie in a slider's box.
Box slider_track(const Box& box);

struct Field {
  const char* hint = "";
  bool focus = false;  ///< Takes the keys now.
  bool is_secret = false;
  bool takes_steps = false;  ///< Up and Down leave it, so that its text can be replaced.
};

struct Typing {
  bool entered = false;   ///< With the Enter key.
  bool finished = false;  ///< Changed, and then entered or left.
  int step = 0;
};

/// What a field makes of the text. It cannot hold stray bytes, nor emoji in most builds of ImGui.
std::string as_typed(std::string_view text);
Typing text_field(const char* id, const Box& box, std::string& text, const Field& field = {});
/// Clears the wish and returns it, once the mouse is up: a click that ends would take the keys away again.
bool take_focus_wish(bool& wish);
void progress_bar(const Box& box, float share, Color color = palette::accent);
/// Draws a key's name as a cap at the left of `row`, which loses that much.
void flow_key_cap(Box& row, std::string_view key);

}  // namespace reelay::ui
