#pragma once

#include <imgui.h>

#include <span>

struct GLFWwindow;

/// All that differs between Dear ImGui 1.86 and 1.92.
namespace reelay::ui::compat {

void start(GLFWwindow* window);
void stop();
/// `pressed` are the GLFW keys that went down since the last frame.
void new_frame(GLFWwindow* window, std::span<const int> pressed);
void render();
bool enter_pressed();
/// From 1.87 on, quick input is spread over several frames, which must then be drawn.
bool input_waiting();

/// Empties the font atlas. `fonts_added` follows, once it is filled again.
void clear_fonts();
/// The fonts were rasterised at `oversize` times the size at which they are laid out.
void fonts_added(float oversize);
/// How much larger than their laid-out size fonts must be rasterised, for this many pixels to a unit.
float font_oversize(float pixels_per_unit);

void stroke_path(ImDrawList& list, ImU32 color, float thickness, bool closed = false);
void stroke_rect(ImDrawList& list, ImVec2 min, ImVec2 max, ImU32 color, float rounding, float thickness);

}  // namespace reelay::ui::compat
