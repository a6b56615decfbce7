#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "ui/model/view_geometry.hpp"
#include "ui/widgets/fonts.hpp"
#include "ui/widgets/theme.hpp"

/// Drawing into the current ImGui window. Text is never a format or a label, so users' text stays text.
namespace reelay::ui {

inline ImVec2 im(Vec v) { return {v.x, v.y}; }
inline Vec vec(ImVec2 v) { return {v.x, v.y}; }

enum class Align : std::uint8_t { left, center, right };

struct TextStyle {
  Font font = Font::body;
  Color color = palette::text;
  Align align = Align::left;
};

inline constexpr TextStyle caption{Font::small, palette::muted};

void fill(const Box& box, Color color, float rounding = 0);
void outline(const Box& box, Color color, float rounding);
void disc(Vec center, float radius, Color color);
void polyline(std::span<const Vec> points, Color color, float thickness);

float text_width(std::string_view text, Font font = Font::body);
/// One line, centred in the box's height. If it is too long it is set a little smaller, and if that does not
/// suffice it is ended with an ellipsis.
void draw_text(const Box& box, std::string_view text, TextStyle style = {});
/// The same at the left of `row`, which loses what the text took and `gap`.
void flow_text(Box& row, std::string_view text, TextStyle style = {}, float gap = 0);
/// The first few texts that have needed an ellipsis.
const std::set<std::string>& cut_texts();
Vec paragraph_size(std::string_view text, float width, Font font = Font::body);
/// Wrapped, at the top of `area`, which loses what the text took and `gap`.
void flow_paragraph(Box& area, std::string_view text, TextStyle style = {}, float gap = 0);

}  // namespace reelay::ui
