#pragma once

#include <array>

#include "filters/core/chain/filter.hpp"
#include "filters/core/picture/chain_output.hpp"
#include "filters/core/picture/frame_view.hpp"
#include "filters/samples/foreign_samples.hpp"

// Steps between a chain and a program's arrays. They are not in the catalog, so no chain text names them.
namespace reelay {

/// For each component: what is taken from a value between 0 and 1, and what the rest is divided by.
struct Normalising {
  std::array<float, max_planes> mean{};
  std::array<float, max_planes> deviation{1, 1, 1, 1};

  bool operator==(const Normalising&) const = default;
};

/// Planar grey, RGB or RGBA.
PixelFormat array_pixels(int channels, int depth);
/// The offered picture in such pixels, of any packing, at full range.
FrameFormat array_format(const ChainOutput& offer, const PixelFormat& pixels);

/// Must come first. The input has 8 bits for `uint8`, and else 16.
Step reading_samples(ForeignSamples samples);
/// Must come last, for an output that takes the offer as it is.
Step writing_samples(ForeignSamples samples, int channels, const Normalising& normalising);

/// Takes the pixels as square, whatever the step before has done to their shape.
Step squaring_pixels();

}  // namespace reelay
