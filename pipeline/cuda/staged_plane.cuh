#pragma once

#include "filters/core/passes/body.hpp"
#include "pipeline/cuda/plane_access.cuh"

namespace reelay::cuda {

enum class RowsBeyond { repeat, reflect };

/// A block's part of a plane and what lies within reach of it, as floats in shared memory. Its size is known
/// when compiling, so every read has its offset in the instruction. Places count from the part's corner.
template <int Width, int Height, int ReachX, int ReachY>
struct StagedPlane {
  static constexpr int margin = round_up(ReachX, 4);
  static constexpr int columns = (Width + 2 * margin) / 4;
  static constexpr int rows = Height + 2 * ReachY;

  /// All `Threads` call this. Columns beyond the plane repeat its edge.
  template <int Threads, RowsBeyond Beyond>
  __device__ __forceinline__ void load(const PlaneView& plane, Point corner) {
    constexpr int stride = Threads / columns;
    constexpr int rounds = ceil_div(rows, stride);
    const int column = static_cast<int>(threadIdx.x % columns);
    const int first_row = static_cast<int>(threadIdx.x / columns);
    if (first_row >= stride) return;
    const int last = plane.size.height - 1;
    // All addresses are valid, so that no branch keeps the loads from being under way together.
    const auto row_in_plane = [&](int y) {
      if (Beyond == RowsBeyond::reflect && last < ReachY) return reflect(y, last + 1);
      return Beyond == RowsBeyond::reflect ? max(last - abs(last - abs(y)), 0) : min(max(y, 0), last);
    };
    int plane_rows[rounds];
    for (int i = 0; i < rounds; ++i) plane_rows[i] = row_in_plane(corner.y - ReachY + first_row + i * stride);
    Quad loaded[rounds];
    with_reader<Codes::whole>(plane, corner.x - margin + 4 * column, [&](const std::byte* top, auto read) {
      for (int i = 0; i < rounds; ++i) loaded[i] = read(top + std::ptrdiff_t{plane_rows[i]} * plane.pitch);
    });
    for (int i = 0; i < rounds; ++i) {
      if (first_row + i * stride < rows) quads[first_row + i * stride][column] = to_word(loaded[i]);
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
