#pragma once

#include "filters/core/passes/color_body.hpp"

namespace reelay {

/// Light is counted in SDR whites.
struct TonemapSettings {
  /// More than any channel can have.
  static constexpr float most_light = 512;

  // Where the curves start in the table. They are in `Octaves`.
  /// From light over `most_light`: the factor that brings it into SDR's range.
  static constexpr int compression = 0;
  static constexpr int to_signal = compression + Octaves::entries;
  /// From scene luminance: the step to display light, which only HLG has.
  static constexpr int system_gain = to_signal + Octaves::entries;

  /// The root of light, or of scene light for HLG, is a signal times a factor. That is this polynomial,
  /// lowest power first, of how far the signal lies above the knee.
  static constexpr int terms = 7;
  std::array<float, terms> factor{};
  float knee = 0;
  float uncompressed = -1;  ///< Up to here, `compression` is 1.
  ColorRows to_bt709{};     ///< In linear light.
  bool is_hlg = false;
};

}  // namespace reelay
