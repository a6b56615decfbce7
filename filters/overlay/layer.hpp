#pragma once

#include <optional>
#include <string>
#include <vector>

#include "filters/core/passes/pass_list.hpp"

namespace reelay {

/// A further picture, in the colours and on the grids of the frames that it is laid over.
struct Layer {
  Box box;  ///< In the frame, and on whole chroma samples.
  /// For each colour component. Where the layer has `coverage`, they have been faded to black by it.
  std::vector<PlaneRef> colors;
  /// Alpha on the grid of each. Empty if the layer is opaque all over its box.
  std::vector<PlaneRef> coverage;
};

/// The picture in these pixels, and in the frame's matrix, range, primaries and transfer.
Picture in_colors_of(PassList& passes, Picture picture, const FrameFormat& frame, const PixelFormat& pixels);

/// The picture of that name, scaled to fill `place`, of which some part lies within a frame of that format.
/// Its frames are asked for only in the span that is `wanted`.
Layer layer_of(PassList& passes, const std::string& name, TimeSpan wanted, const Box& place,
               const FrameFormat& frame);

/// The layer blended over the frame, on code values. Without an `opacity` that is 1.
Picture laid_over(PassList& passes, std::string_view label, const Layer& layer, const Picture& ground,
                  std::optional<ValueId> opacity);

}  // namespace reelay
