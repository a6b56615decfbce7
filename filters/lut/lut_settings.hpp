#pragma once

#include <array>

namespace reelay {

/// The curves come first, in the table and in effect.
struct LutSettings {
  int curve_size = 0;
  int cube_size = 0;
  /// From a colour to a position on either grid, as a gain and an offset for each channel.
  std::array<std::array<float, 2>, 3> to_curves{};
  std::array<std::array<float, 2>, 3> to_cube{};
  float strength = 1;
};

}  // namespace reelay
