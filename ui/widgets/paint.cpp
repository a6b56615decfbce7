#include "ui/widgets/paint.hpp"

#include <cfloat>
#include <cmath>
#include <string>

#include "ui/window/imgui_compat.hpp"

namespace reelay::ui {
namespace {

ImDrawList& canvas() { return *ImGui::GetWindowDrawList(); }

void put_text(Vec corner, std::string_view text, TextStyle style, float wrap_width = 0) {
  if (text.empty()) return;
  want_glyphs(text);
  canvas().AddText(font_of(style.font), font_size(style.font), {std::round(corner.x), std::round(corner.y)},
                   style.color, text.data(), text.data() + text.size(), wrap_width);
}

std::string shortened(std::string_view text, float width, Font font) {
  constexpr std::string_view ellipsis = "…";
  const float room = width - text_width(ellipsis, font);
  if (text.empty() || room < 0) return "";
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
  const ImVec2 size =
      font_of(font)->CalcTextSizeA(font_size(font), FLT_MAX, width, text.data(), text.data() + text.size());
  return {std::ceil(size.x), size.y};
}

float text_width(std::string_view text, Font font) { return paragraph_size(text, 0, font).x; }

void draw_text(const Box& box, std::string_view text, TextStyle style) {
  const std::string shown = text_width(text, style.font) <= box.width() + 0.5F
                                ? std::string(text)
                                : shortened(text, box.width(), style.font);
  const float spare = box.width() - text_width(shown, style.font);
  const float indent = spare * static_cast<float>(style.align) / 2;
  put_text({box.min.x + indent, box.center().y - font_size(style.font) / 2 - 0.25F}, shown, style);
}

void flow_text(Box& row, std::string_view text, TextStyle style, float gap) {
  draw_text(row.cut_left(std::min(text_width(text, style.font), row.width()), gap), text, style);
}

void flow_paragraph(Box& area, std::string_view text, TextStyle style, float gap) {
  const Box taken = area.cut_top(paragraph_size(text, area.width(), style.font).y, gap);
  put_text(taken.min, text, style, taken.width());
}

}  // namespace reelay::ui
