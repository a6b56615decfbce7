#include "filters/resize/interpolation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "base/memo.hpp"

namespace reelay {
namespace {

double triangle(double x) { return 1 - x; }

double catmull_rom(double x) {
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
}

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

double lanczos3(double x) { return sinc(x) * sinc(x / 3); }

AxisWeights stretched(const AxisMap& map, double support, double (*kernel)(double)) {
  const double stretch = std::max(map.scale, 1.0);
  return sample_kernel(map, support * stretch, [&](double distance) { return kernel(distance / stretch); });
}

AxisWeights sampled_weights(Interpolation method, const AxisMap& map) {
  switch (method) {
    case Interpolation::bilinear: return stretched(map, 1, triangle);
    case Interpolation::bicubic: return stretched(map, 2, catmull_rom);
    case Interpolation::lanczos: return stretched(map, 3, lanczos3);
    case Interpolation::nearest: break;
  }
  return nearest_weights(map);
}

}  // namespace

AxisWeights interpolation_weights(Interpolation method, const AxisMap& map) {
  // Each step of a dragged slider plans the whole chain again, and these tables would be most of that work.
  thread_local Memo<std::tuple<Interpolation, int, int, double, double>, AxisWeights, 48> tables;
  return tables.get({method, map.input_size, map.output_size, map.scale, map.offset},
                    [&] { return sampled_weights(method, map); });
}

}  // namespace reelay
