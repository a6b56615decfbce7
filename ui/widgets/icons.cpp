#include "ui/widgets/icons.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numbers>
#include <vector>

#include "ui/widgets/paint.hpp"
#include "ui/window/imgui_compat.hpp"

namespace reelay::ui {
namespace {

/// Takes the numbers that follow a stroke's letter.
std::vector<float> take_numbers(std::string_view& text) {
  std::vector<float> numbers;
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    if (text.empty() || std::isupper(text.front()) != 0) return numbers;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), numbers.emplace_back()).ptr;
    text.remove_prefix(std::max<std::size_t>(end - text.data(), 1));
  }
}

void draw_stroke(char kind, const std::vector<float>& numbers, Vec origin, float unit, Color color) {
  constexpr float degree = std::numbers::pi_v<float> / 180;
  constexpr int segments = 24;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto point = [&](std::size_t i) { return im(origin + Vec{numbers.at(i), numbers.at(i + 1)} * unit); };
  if (kind == 'B') {
    list.PathRect(point(0), point(2), 2 * unit);
  } else if (kind == 'A') {
    list.PathArcTo(point(0), numbers.at(2) * unit, numbers.at(3) * degree, numbers.at(4) * degree, segments);
  } else if (kind == 'O' || kind == 'D') {
    list.PathArcTo(point(0), numbers.at(2) * unit, 0, 345 * degree, segments - 1);
  } else {
    for (std::size_t i = 0; i < numbers.size(); i += 2) list.PathLineTo(point(i));
  }
  if (kind == 'F' || kind == 'D') {
    list.PathFillConvex(color);
  } else {
    compat::stroke_path(list, color, 1.4F * unit, /*closed=*/kind != 'L' && kind != 'A');
  }
}

}  // namespace

void draw_icon(const Box& box, Icon icon, Color color, float size) {
  if (size == 0) size = 16_dp;
  const Vec origin = Box::around(box.center(), {size, size}).rounded().min;
  for (std::string_view rest = icon.strokes; !rest.empty();) {
    const char kind = rest.front();
    rest.remove_prefix(1);
    draw_stroke(kind, take_numbers(rest), origin, size / 16, color);
  }
}

}  // namespace reelay::ui
