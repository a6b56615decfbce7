#pragma once

#include <cstdint>

#include "pipeline/frame_pool.hpp"

namespace reelay {

/// Draws the built-in moving test picture: 8-bit 4:2:0, limited range, the default matrix for its size.
/// The same size and index always give the same pixels.
class DemoPicture {
 public:
  static constexpr int frames_per_second = 30;

  explicit DemoPicture(Size size = {1280, 720});
  const FrameFormat& format() const { return backdrop_.format; }
  /// `pool` must be of host memory.
  Frame draw(std::int64_t index, FramePool& pool) const;

 private:
  Frame backdrop_;
};

}  // namespace reelay
