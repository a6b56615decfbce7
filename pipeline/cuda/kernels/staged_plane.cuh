#pragma once

#include "filters/core/passes/body.hpp"
#include "pipeline/cuda/kernels/plane_access.cuh"

namespace reelay::cuda {

/// A block's part of a plane and what lies within reach of it, as floats in shared memory. Its size is known
/// when compiling, so every read has its offset in the instruction. Places count from the part's corner.
template <int Width, int Height, int ReachX, int ReachY>
struct StagedPlane {
  static constexpr int margin = round_up(ReachX, 4);
  static constexpr int columns = (Width + 2 * margin) / 4;
  static constexpr int rows = Height + 2 * ReachY;

  /// All `Threads` call this. Beyond a plane its edge repeats. A thread keeps to one column of one plane, so
  /// that all its loads are under way together.
  template <int Threads, int Planes>
  static __device__ __forceinline__ void load(StagedPlane* staged, const DevicePlane* planes, Point corner) {
    constexpr unsigned across = Planes * columns;
    static_assert(across <= Threads);
    constexpr int stride = Threads / across;
    if (threadIdx.x >= stride * across) return;
    const int first_row = stride == 1 ? 0 : static_cast<int>(threadIdx.x / across);
    const unsigned place = threadIdx.x - first_row * across;
    const unsigned index = Planes == 1 ? 0 : place / columns;
    const int column = static_cast<int>(place - index * columns);
    const DevicePlane& plane = planes[index];
    const int first = corner.y - ReachY + first_row;
    const int last = plane.size.height - 1;
    const int pitch = plane.pitch;
    auto* to = &staged[index].quads[first_row];
    with_reader<Codes::whole>(plane, corner.x - margin + 4 * column, [&](const std::byte* top, auto read) {
#pragma unroll
      for (int row = 0; row < rows; row += stride) {
        const Quad quad = read(moved(top, __viaddmin_s32_relu(first, row, last), pitch));
        if (row + stride <= rows || first_row < rows - row) to[row][column] = to_word(quad);
      }
    });
  }

  /// Puts their mirror images into the rows beyond a plane of that height.
  template <int Threads>
  __device__ __forceinline__ void reflect_rows(int top, int height) {
#pragma unroll 1
    for (unsigned number = threadIdx.x; number < 2 * ReachY * columns; number += Threads) {
      const int row = static_cast<int>(number / columns) - ReachY;
      const int y = row < 0 ? row : height + row;
      if (y >= top - ReachY && y < top + Height + ReachY)
        quads[y - top + ReachY][number % columns] =
            quads[reflect(y, height) - top + ReachY][number % columns];
    }
  }

  __device__ __forceinline__ const float* at(int x, int y) const {
    return &quads[ReachY + y][0].x + margin + x;
  }

  /// The four samples from `dx` beside column `x` on, which is a multiple of 4. They come in whole words,
  /// which neighbouring reads share.
  __device__ __forceinline__ Quad quad(int x, int y, int dx = 0) const {
    Quad result;
    for (int i = 0; i < 4; ++i)
      result[i] = to_quad(reinterpret_cast<const float4*>(at(x, y))[(dx + i) >> 2])[(dx + i) & 3];
    return result;
  }

  float4 quads[rows][columns];
};

}  // namespace reelay::cuda
