#include "pipeline/frame.hpp"

#include <xxhash.h>

namespace reelay {

FrameView Frame::view_in(std::byte* copy) const {
  FrameView moved = view;
  for (int plane = 0; plane < plane_count(format.pixels); ++plane)
    moved.data[plane] = copy + (view.data[plane] - block.data());
  return moved;
}

std::uint64_t digest(const Frame& frame) {
  std::uint64_t hash = 0;
  for (int plane = 0; plane < plane_count(frame.format.pixels); ++plane) {
    const PlaneExtent extent = plane_extent(frame.format, plane);
    for (int row = 0; row < extent.rows; ++row) {
      hash = XXH3_64bits_withSeed(frame.view.data[plane] + row * frame.view.pitch[plane], extent.row_bytes,
                                  hash);
    }
  }
  return hash;
}

}  // namespace reelay
