#pragma once

#include "filters/core/passes/color_body.hpp"

namespace reelay {

/// Light runs from 0 to 1 over what a transfer curve can hold.
struct LightSettings {
  /// The curves that lie one after another in the table, each sampled from 0 to 1.
  enum Curve {
    to_light,   ///< From a signal.
    gain,       ///< From the fourth root of luminance: the factor from one curve's light to the other's.
    to_signal,  ///< From the fourth root of light.
  };
  static constexpr int curve_steps = 2048;

  ColorRows to_primaries{};
  bool has_gain = false;
};

}  // namespace reelay
