#include "ui/widgets/paint.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <string>
#include <utility>

#include "ui/window/imgui_compat.hpp"

namespace reelay::ui {
namespace {

ImDrawList& canvas() { return *ImGui::GetWindowDrawList(); }

std::set<std::string> texts_with_ellipsis;

/// With plain signs for those that the font lacks.
std::string in_known_signs(std::string_view text) {
  std::string plain(text);
  if (!uses_builtin_font()) return plain;
  for (const auto& [sign, stand_in] : {std::pair{"…", "..."}, {"–", "-"}, {"→", "->"}}) {
    for (std::size_t at = 0; (at = plain.find(sign, at)) != std::string::npos;)
      plain.replace(at, std::string_view(sign).size(), stand_in);
  }
  return plain;
}

void put_text(Vec corner, std::string_view text, TextStyle style, float wrap_width = 0, float scale = 1) {
  if (text.empty()) return;
  want_glyphs(text);
  const std::string shown = in_known_signs(text);
  canvas().AddText(font_of(style.font), font_size(style.font) * scale,
                   {std::round(corner.x), std::round(corner.y)}, style.color, shown.data(),
                   shown.data() + shown.size(), wrap_width);
}

std::string shortened(std::string_view text, float width, Font font) {
  constexpr std::size_t most_noted = 50;
  if (texts_with_ellipsis.size() < most_noted) texts_with_ellipsis.emplace(text);
  constexpr std::string_view ellipsis = "…";
  const float room = width - text_width(ellipsis, font);
  if (room < 0) return "";
  const char* end = nullptr;
  font_of(font)->CalcTextSizeA(font_size(font), room, 0, text.data(), text.data() + text.size(), &end);
  return std::string(text.substr(0, end - text.data())).append(ellipsis);
}

}  // namespace

void fill(const Box& box, Color color, float rounding) {
  canvas().AddRectFilled(im(box.min), im(box.max), color, rounding);
}

void outline(const Box& box, Color color, float rounding) {
  compat::stroke_rect(canvas(), im(box.min), im(box.max), color, rounding, 1);
}

void disc(Vec center, float radius, Color color) { canvas().AddCircleFilled(im(center), radius, color, 24); }

void polyline(std::span<const Vec> points, Color color, float thickness) {
  for (const Vec point : points) canvas().PathLineTo(im(point));
  compat::stroke_path(canvas(), color, thickness);
}

Vec paragraph_size(std::string_view text, float width, Font font) {
  if (text.empty()) return {};
  const std::string shown = in_known_signs(text);
  const ImVec2 size = font_of(font)->CalcTextSizeA(font_size(font), FLT_MAX, width, shown.data(),
                                                   shown.data() + shown.size());
  return {std::ceil(size.x), size.y};
}

float text_width(std::string_view text, Font font) { return paragraph_size(text, 0, font).x; }

void draw_text(const Box& box, std::string_view text, TextStyle style) {
  if (text.empty()) return;
  constexpr float least_scale = 0.8F;
  const float fitting = std::min((box.width() + 0.5F) / text_width(text, style.font), 1.0F);
  const float scale = fitting >= least_scale ? fitting : 1;
  const std::string shown =
      fitting >= least_scale ? std::string(text) : shortened(text, box.width(), style.font);
  const float spare = box.width() - text_width(shown, style.font) * scale;
  const float indent = spare * static_cast<float>(style.align) / 2;
  put_text({box.min.x + indent, box.center().y - font_size(style.font) * scale / 2 - 0.25F}, shown, style, 0,
           scale);
}

const std::set<std::string>& cut_texts() { return texts_with_ellipsis; }

void flow_text(Box& row, std::string_view text, TextStyle style, float gap) {
  draw_text(row.cut_left(std::min(text_width(text, style.font), row.width()), gap), text, style);
}

void flow_paragraph(Box& area, std::string_view text, TextStyle style, float gap) {
  const Box taken = area.cut_top(paragraph_size(text, area.width(), style.font).y, gap);
  put_text(taken.min, text, style, taken.width());
}

}  // namespace reelay::ui
