#pragma once

#include <optional>

#include "filters/core/picture/frame_format.hpp"

namespace reelay {

/// How the frame rate at some point of a chain follows from the input's.
struct RateChange {
  std::optional<Ratio> fixed;  ///< Takes the place of the input's rate.
  Ratio factor;                ///< Multiplies that: 2 when each field becomes a frame.

  Ratio applied_to(Ratio input) const;
  bool operator==(const RateChange&) const = default;
};

/// What a chain makes of its input, offered to an output that may need another format.
struct ChainOutput {
  FrameFormat format;             ///< Planar and upright.
  bool layout_requested = false;  ///< The chain named the pixel format, so an encoder should keep it.
  std::optional<Matrix> matrix;   ///< What the chain asked for, in case RGB has to become YUV.
  std::optional<Range> range;
  RateChange rate;

  /// The same picture in other pixels, with the tags that it should then have.
  FrameFormat as(const PixelFormat& pixels) const;
};

}  // namespace reelay
