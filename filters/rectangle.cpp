#include "filters/rectangle.hpp"

#include <fmt/core.h>
#include <algorithm>

namespace reelay {

std::vector<Parameter> rectangle_parameters(const Box& initial) {
  const auto pixels = [](std::string_view name, std::string_view help, double least, double usual_most,
                         double value) {
    return Parameter{name, help, NumberKind{least, max_side, usual_most, true}, value, true};
  };
  return {pixels("x", "The left edge, in pixels", 0, 1920, initial.left),
          pixels("y", "The top edge", 0, 1080, initial.top),
          pixels("width", "In pixels; what lies beyond the picture is left out", 1, 1920, initial.width()),
          pixels("height", "Likewise", 1, 1080, initial.height())};
}

Box rectangle_of(const Step& step, Size picture) {
  const int x = std::min(step.integer("x"), picture.width);
  const int y = std::min(step.integer("y"), picture.height);
  return Box{x, y, x + step.integer("width"), y + step.integer("height")}.within(picture);
}

std::string hint_at_order(const Step& step, Size picture) {
  const int x = step.integer("x");
  const int y = step.integer("y");
  const int width = step.integer("width");
  const int height = step.integer("height");
  // Both orders reach equally far, so only a corner beyond the picture or a mere speck far inside it tells.
  const bool is_outside = x >= picture.width || y >= picture.height;
  const bool is_speck =
      100 * Size{width, height}.area() < Size{x, y}.area() && 2 * x > picture.width && 2 * y > picture.height;
  if (x == 0 || y == 0 || width >= picture.width || height >= picture.height || !(is_outside || is_speck))
    return "";
  return fmt::format("; ffmpeg's order is W:H:X:Y, and its {0}:{1}:{2}:{3} is {2}:{3}:{0}:{1} here", x, y,
                     width, height);
}

}  // namespace reelay
