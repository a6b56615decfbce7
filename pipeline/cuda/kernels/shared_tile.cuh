#pragma once

#include "pipeline/cuda/kernels/kernel.hpp"
#include "pipeline/cuda/kernels/plane_access.cuh"

namespace reelay::cuda {

__device__ __forceinline__ Quad shared_quad(const float* from) {
  return to_quad(*reinterpret_cast<const float4*>(from));
}

__device__ __forceinline__ void set_shared_patch(float* corner, int pitch, const Patch& patch) {
  // In assembly, because the compiler may split a plain store into four, with four times the bank conflicts.
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(corner));
  for (const Quad& row : patch.rows) {
    asm volatile("st.shared.v4.f32 [%0], {%1, %2, %3, %4};" ::"r"(address), "f"(row[0]), "f"(row[1]),
                 "f"(row[2]), "f"(row[3])
                 : "memory");
    address += 4 * pitch;
  }
}

/// Floats in shared memory, addressed by a plane's coordinates. Patches are counted from the corner.
struct SharedTile {
  float* values;
  int pitch;  ///< A `skewed_pitch`.
  Point corner;

  __device__ float* at(int x, int y) const { return values + ((y - corner.y) * pitch & ~3) + (x - corner.x); }
  /// The same for the first row of a patch, which needs no rounding.
  __device__ float* patch_at(int x, int y) const { return values + (y - corner.y) * pitch + (x - corner.x); }
  /// The distance between rows of one patch.
  __device__ int patch_pitch() const { return pitch - 1; }

  __device__ Patch patch(int x, int y) const {
    Patch result;
    for (int row = 0; row < patch_side; ++row)
      result.rows[row] = shared_quad(patch_at(x, y) + row * patch_pitch());
    return result;
  }

  __device__ void set_patch(int x, int y, const Patch& patch) const {
    set_shared_patch(patch_at(x, y), patch_pitch(), patch);
  }
};

/// A thread's part of a `Sharing`. Keeping to a column takes most address arithmetic out of the loops.
struct ThreadRows {
  /// At a plane's edge, fewer columns may be `in_use`.
  __device__ ThreadRows(Sharing sharing, int in_use) : stride(sharing.stride) {
    first_row = static_cast<int>(threadIdx.x) * sharing.per_column >> 16;
    column = static_cast<int>(threadIdx.x) - first_row * sharing.columns;
    if (first_row >= stride || column >= in_use) first_row = max_side;  // Left over.
  }

  /// Gives `visit` the position of each of its rows, which lie `spacing` apart.
  template <class Visit>
  __device__ __forceinline__ void for_each_row(int begin, int end, int spacing, Visit visit) const {
#pragma unroll 1
    for (int position = begin + first_row * spacing; position < end; position += stride * spacing)
      visit(position);
  }

  int column;
  int first_row;
  int stride;
};

__device__ __forceinline__ int patches_in(int length) { return (length + patch_side - 1) >> 2; }

/// Gives `visit` the corner of every patch that touches the box, whose own corner is one.
template <class Visit>
__device__ __forceinline__ void for_each_patch(Sharing sharing, const Box& box, Visit visit) {
  const ThreadRows mine(sharing, patches_in(box.width()));
  mine.for_each_row(box.top, box.bottom, patch_side,
                    [&](int y) { visit(box.left + mine.column * patch_side, y); });
}

template <class Visit>
__device__ __forceinline__ void for_each_sample(Patch& patch, Visit visit) {
#pragma unroll
  for (int row = 0; row < patch_side; ++row) {
#pragma unroll
    for (int column = 0; column < patch_side; ++column) visit(patch.rows[row][column], column, row);
  }
}

}  // namespace reelay::cuda
