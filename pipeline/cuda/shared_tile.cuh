#pragma once

#include "filters/device_math.cuh"
#include "pipeline/cuda/kernel.hpp"

namespace reelay::cuda {

/// Floats in shared memory, addressed by a plane's coordinates. Patches are counted from the corner.
struct SharedTile {
  float* values;
  int pitch;  ///< A `skewed_pitch`.
  Point corner;

  __device__ float* at(int x, int y) const { return values + ((y - corner.y) * pitch & ~3) + (x - corner.x); }
  /// The distance between rows of one patch.
  __device__ int patch_pitch() const { return pitch - 1; }

  __device__ Patch patch(int x, int y) const {
    const float* from = at(x, y);
    Patch result;
    for (int row = 0; row < patch_side; ++row)
      result.rows[row] = *reinterpret_cast<const Quad*>(from + row * patch_pitch());
    return result;
  }

  __device__ void set_patch(int x, int y, const Patch& patch) const {
    float* to = at(x, y);
    for (int row = 0; row < patch_side; ++row)
      *reinterpret_cast<Quad*>(to + row * patch_pitch()) = patch.rows[row];
  }
};

/// Shares out a grid among the block's threads; neighbouring threads differ in the first coordinate.
template <class Visit>
__device__ __forceinline__ void for_each_cell(int columns, int rows, Visit visit) {
  // Exact for the few thousand cells of a tile, and far cheaper than an integer division.
  const float per_column = __fdividef(1, static_cast<float>(columns));
  for (int cell = static_cast<int>(threadIdx.x); cell < columns * rows; cell += block_threads) {
    const int row = static_cast<int>((static_cast<float>(cell) + 0.5F) * per_column);
    visit(cell - row * columns, row);
  }
}

__device__ __forceinline__ int patches_in(int length) { return (length + patch_side - 1) >> 2; }

/// Gives `visit` the corner of every patch that touches the box, whose own corner is one.
template <class Visit>
__device__ __forceinline__ void for_each_patch(const Box& box, Visit visit) {
  for_each_cell(patches_in(box.width()), patches_in(box.height()), [&](int column, int row) {
    visit(box.left + column * patch_side, box.top + row * patch_side);
  });
}

template <class Visit>
__device__ __forceinline__ void for_each_sample(Patch& patch, Visit visit) {
#pragma unroll
  for (int row = 0; row < patch_side; ++row) {
#pragma unroll
    for (int column = 0; column < patch_side; ++column) visit(patch.rows[row][column], column, row);
  }
}

/// A halo in whole patches.
__device__ __forceinline__ Point padded(Point halo) {
  return {patches_in(halo.x) * patch_side, patches_in(halo.y) * patch_side};
}

}  // namespace reelay::cuda
