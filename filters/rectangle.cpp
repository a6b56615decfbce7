#include "filters/rectangle.hpp"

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

}  // namespace reelay
