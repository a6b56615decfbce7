#pragma once

#include <array>

namespace reelay {

/// The curves come first, in the table and in effect.
struct LutSettings {
  struct Grid {
    /// From a colour to a position, as a gain and an offset for each channel.
    std::array<std::array<float, 2>, 3> to_position{};
    /// The last entry. For a cube it is the float before that, so that every position has an entry after it,
    /// which costs at most 2^-17 of the last step.
    float furthest = 0;
    float size = 0;  ///< 0 if there is no such table.
  };

  Grid curves;
  Grid cube;
  float strength = 1;
};

}  // namespace reelay
