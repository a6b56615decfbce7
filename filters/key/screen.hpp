#pragma once

#include "filters/core/passes/routine.hpp"

namespace reelay::routines {

/// A colour's three codes.
using Codes3 = std::array<float, 3>;

/// How the screen's hue is found in a picture's codes.
struct ScreenHue {
  using Row = std::array<float, 4>;  ///< Three gains and an offset.

  static constexpr float through(const Row& row, const Codes3& color) {
    return color[0] * row[0] + color[1] * row[1] + color[2] * row[2] + row[3];
  }

  /// For green, G less the greater of R and B, each from 0 to 1; for another hue, that turned around grey.
  /// Brightness plays no part, so chroma alone tells it.
  constexpr float excess(const Codes3& color) const {
    const float aside = through(across, color);
    return through(along, color) - most(aside, -aside);
  }

  Row along{};
  Row across{};
};

/// The screen's colour is found at the corners of cells of this side, in pixels.
inline constexpr int screen_cell = 32;

/// What is known of the screen around one corner.
struct ScreenSpot {
  Codes3 color;
  float weight;  ///< Of a sum; once that is divided, the colour's excess.
};

REELAY_TEAM_FUNCTION ScreenSpot& spot_at(const PlaneView& spots, int x, int y) {
  return *reinterpret_cast<ScreenSpot*>(&float_at(spots, 4 * x, y));
}

}  // namespace reelay::routines
