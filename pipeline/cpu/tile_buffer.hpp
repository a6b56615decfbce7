#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstddef>
#include <new>

#include "filters/core/picture/geometry.hpp"

namespace reelay {

/// Floats for a box of a plane, addressed by the plane's coordinates. Column 0 is aligned for any vector, and
/// there is room for a vector to overshoot either side. The memory only grows, and keeps no values.
class TileBuffer {
 public:
  static constexpr int slack = 16;
  static constexpr int widest_block = 4 * slack;

  void cover(const Box& box) {
    left_ = (box.left & -slack) - slack;
    top_ = box.top;
    // An odd number of cache lines, so that a column does not fall into few cache sets.
    pitch_ = round_up(std::max(box.right, box.left + widest_block) + slack - left_, slack) | slack;
    const auto size = static_cast<std::size_t>(pitch_) * box.height() + widest_block;
    if (size <= capacity_) return;
    values_ = hwy::AllocateAligned<float>(size);
    capacity_ = values_ ? size : 0;
    if (!values_) throw std::bad_alloc();
    std::fill_n(values_.get(), size, 0.0F);
  }

  float* at(int x, int y) const { return values_.get() + (y - top_) * pitch_ + (x - left_); }
  std::ptrdiff_t pitch() const { return pitch_; }

 private:
  hwy::AlignedFreeUniquePtr<float[]> values_;  // NOLINT(*-avoid-c-arrays)
  std::size_t capacity_ = 0;
  std::ptrdiff_t pitch_ = 0;
  int left_ = 0;
  int top_ = 0;
};

/// One thread's memory for the tile that it is working on.
struct Workspace {
  TileBuffer tile;
  TileBuffer rows;     ///< A few rows beside the tile: a convolution's ring, or a head's inputs.
  TileBuffer columns;  ///< A resample's band between its two axes, transposed.
};

}  // namespace reelay
