#pragma once

#include <array>

#include "pipeline/frame_pool.hpp"

namespace reelay::ui {

/// Of the picture as the screen gets it: 8-bit, full-range RGB.
struct Scopes {
  static constexpr Size waveform_size{384, 128};

  /// Red, green and blue: the share of the pixels at each code.
  std::array<std::array<float, 256>, 3> histogram{};
  /// RGBA. Each column shows the luma values of that part of the picture, white at the top.
  Frame waveform;
};

/// The frame is RGBA or BGRA in host memory. Large pictures are sampled, so the cost has a bound.
Scopes measure_scopes(const Frame& frame, FramePool& pool);

}  // namespace reelay::ui
