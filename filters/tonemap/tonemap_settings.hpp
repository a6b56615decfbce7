#pragma once

#include "filters/color/rgb_coding.hpp"

namespace reelay {

/// Light is counted in SDR whites.
struct TonemapSettings {
  /// The curves that lie one after another in the table, each sampled from 0 to 1.
  enum Curve {
    to_light,     ///< From a signal. For HLG, to scene light.
    system_gain,  ///< From the root of scene luminance: HLG's step to display light.
    compression,  ///< From the fourth root of light over the peak: the factor that brings it into SDR's
                  ///< range.
    to_signal,    ///< From the root of light.
    curve_count,
  };
  static constexpr int curve_steps = 4096;

  RgbCoding coding;
  RgbCoding::Rows to_bt709{};  ///< In linear light.
  float per_peak = 0;
  bool is_hlg = false;
};

}  // namespace reelay
