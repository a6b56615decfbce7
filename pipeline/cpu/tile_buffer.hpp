#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <vector>

#include "filters/core/picture/geometry.hpp"
#include "pipeline/plan/plan.hpp"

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

/// Rows of floats that take turns in the memory of a few.
class RowRing {
 public:
  /// Two rows of the box are the same if what `number` gives for them differs by a multiple of `kept`.
  template <class Number>
  void cover(const Box& box, int kept, Number number) {
    buffer_.cover({box.left, 0, box.right, kept});
    top_ = box.top;
    rows_.resize(box.height());
    for (int y = box.top; y < box.bottom; ++y) rows_[y - top_] = buffer_.at(box.left, number(y) % kept);
    left_ = box.left;
  }

  float* at(int x, int y) const { return rows_[y - top_] + (x - left_); }
  /// Points among the rows' addresses, which are those of the box's left edge.
  float* const* rows_from(int y) const { return &rows_[y - top_]; }
  std::ptrdiff_t pitch() const { return buffer_.pitch(); }

 private:
  TileBuffer buffer_;
  std::vector<float*> rows_;
  int left_ = 0;
  int top_ = 0;
};

/// One thread's memory for the tile that it is working on.
struct Workspace {
  TileBuffer tile;                                    ///< For work that needs no flow.
  TileBuffer rows;                                    ///< A head's inputs.
  TileBuffer columns;                                 ///< A resample's band between its two axes, transposed.
  RowRing flow;                                       ///< From the head to the store.
  std::array<RowRing, Job::max_convolutions> across;  ///< Each convolution's, between its two axes.
};

}  // namespace reelay
