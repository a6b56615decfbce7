#pragma once

#include "pipeline/cuda/shared_tile.cuh"

// The resample head: down the columns from global memory, then along the rows from shared memory. Along
// either axis a thread makes four outputs on four lines, so one load of inputs and one of weights feed
// sixteen multiply-adds.
namespace reelay::cuda {

/// Row i of `sums` is line i, and its columns are a group's four outputs.
__device__ __forceinline__ void add_tap(Patch& sums, const Quad& inputs, const float4* weights) {
  const float4 loaded = __ldg(weights);
  const Quad weight{loaded.x, loaded.y, loaded.z, loaded.w};
  for_each_sample(
      sums, [&](float& sum, int output, int line) { sum = mul_add(weight[output], inputs[line], sum); });
}

/// `box` is in input columns and output rows. The result is transposed.
__device__ __forceinline__ void resample_down(const AxisTable& axis, const PlaneView& input, const Box& box,
                                              const SharedTile& columns) {
  const int span = axis.span;
  const std::ptrdiff_t pitch = input.pitch;
  for_each_patch(box, [&](int x, int y) {
    const int group = y >> 2;
    const float4* weights = axis.weights + group * span;
    const std::byte* row = input.at(0, __ldg(axis.first + group));
    Patch sums{};
    with_quad_reader(input, x, [&](auto read) {
#pragma unroll 4
      for (int tap = 0; tap < span; ++tap, row += pitch) add_tap(sums, read(row), weights + tap);
    });
    columns.set_patch(y, x, sums);
  });
}

/// Adds the taps that lie on the input columns from `left` up to `right`.
__device__ __forceinline__ void resample_across(const AxisTable& axis, const SharedTile& columns, int left,
                                                int right, const Box& box, const SharedTile& tile,
                                                float max_code) {
  const int span = axis.span;
  for_each_cell(patches_in(box.height()), patches_in(box.width()), [&](int row, int column) {
    const int x = box.left + column * patch_side;
    const int y = box.top + row * patch_side;
    const int first = __ldg(axis.first + (x >> 2));
    const int begin = max(left - first, 0);
    const int end = min(right - first, span);
    if (begin >= end) return;
    const float4* weights = axis.weights + (x >> 2) * span;
    Patch sums{};
    if (begin > 0) sums = tile.patch(x, y);
#pragma unroll 4
    for (int tap = begin; tap < end; ++tap)
      add_tap(sums, *reinterpret_cast<const Quad*>(columns.at(y, first + tap)), weights + tap);
    if (end == span) for_each_sample(sums, [&](float& sum, int, int) { sum = clamp_code(sum, max_code); });
    tile.set_patch(x, y, sums);
  });
}

__device__ __forceinline__ void resample_tile(const TileJob& job, const PlaneView& input, const Box& box,
                                              const SharedTile& tile, float* spare) {
  const ResampleHead& head = job.resample;
  const int begin = __ldg(head.x.first + (box.left >> 2)) & -patch_side;
  const int end = __ldg(head.x.first + ((box.right - 1) >> 2)) + head.x.span;
  // One round, unless the shrink is so steep that a tile's input columns do not fit.
  for (int left = begin; left < end; left += head.chunk) {
    if (left != begin) __syncthreads();
    const int right = min(left + head.chunk, end);
    const SharedTile columns{spare, skewed_pitch(box.height()), {box.top, left}};
    resample_down(head.y, input, {left, box.top, right, box.bottom}, columns);
    __syncthreads();
    resample_across(head.x, columns, left, right, box, tile, job.max_code);
  }
}

}  // namespace reelay::cuda
