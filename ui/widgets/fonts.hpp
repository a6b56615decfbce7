#pragma once

#include <imgui.h>

#include <cstdint>
#include <string_view>

namespace reelay::ui {

enum class Font : std::uint8_t { body, small, strong, title };

/// Between frames. Loads the system's fonts if the scale has changed, or if `want_glyphs` met new characters.
void update_fonts(float scale, float pixels_per_unit);
/// File names come in any script, so characters beyond Latin are loaded when they first turn up.
void want_glyphs(std::string_view text);
/// Whether the last frame had characters that the next will draw better.
bool fonts_outdated();

/// ImGui's own, which has only Latin-1, stands in where the system has none.
bool uses_builtin_font();

ImFont* font_of(Font font);
float font_size(Font font);

}  // namespace reelay::ui
