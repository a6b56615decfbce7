#pragma once

#include <imgui.h>

#include "pipeline/frame.hpp"

namespace reelay::ui {

using Color = ImU32;

constexpr Color hex_color(unsigned rgb, unsigned alpha = 255) {
  return IM_COL32(rgb >> 16, (rgb >> 8) & 255, rgb & 255, alpha);
}

constexpr Color with_alpha(Color color, unsigned alpha) {
  return (color & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}

namespace palette {

// The greys are neutral, so that they do not tint one's judgement of the picture.
inline constexpr Color stage = hex_color(0x0C0C0D);
inline constexpr Color panel = hex_color(0x18191B);
inline constexpr Color card = hex_color(0x222326);
inline constexpr Color popup = hex_color(0x27292C);
inline constexpr Color field = hex_color(0x34363B);
inline constexpr Color raised = hex_color(0x4A4D54);
inline constexpr Color outline = hex_color(0x2E3034);
inline constexpr Color veil = hex_color(0x101113, 225);
inline constexpr Color hover = hex_color(0xFFFFFF, 20);
inline constexpr Color text = hex_color(0xECEDEF);
inline constexpr Color muted = hex_color(0xA0A4AB);
inline constexpr Color faint = hex_color(0x666A72);
inline constexpr Color accent = hex_color(0x3DD6B0);
inline constexpr Color on_accent = hex_color(0x06231C);
inline constexpr Color amber = hex_color(0xF5AE4A);
inline constexpr Color red = hex_color(0xFF6464);

constexpr Color of(Mode mode) { return mode == Mode::graph ? accent : amber; }

}  // namespace palette

/// Sets ImGui's style, and what `_dp` stands for.
void apply_theme(float scale);

/// From pixels of a 96 dpi screen to whole units of the window.
float dp(float length);
inline float operator""_dp(unsigned long long length) { return dp(static_cast<float>(length)); }

}  // namespace reelay::ui
