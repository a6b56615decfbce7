#include "ui/model/slider_scale.hpp"

#include <algorithm>
#include <cmath>

namespace reelay::ui {

float slider_share(const NumberKind& kind, double value) {
  return static_cast<float>(
      std::clamp((value - kind.usual_least) / (kind.usual_most - kind.usual_least), 0.0, 1.0));
}

double slider_value(const NumberKind& kind, float share) {
  const double span = kind.usual_most - kind.usual_least;
  const double steps_per_unit = std::pow(10, std::max(std::ceil(std::log10(100 / span)), 0.0));
  const double rounded = std::round((kind.usual_least + share * span) * steps_per_unit) / steps_per_unit;
  return std::clamp(rounded + 0.0, kind.usual_least, kind.usual_most);  // Adding 0 turns -0 into 0.
}

}  // namespace reelay::ui
