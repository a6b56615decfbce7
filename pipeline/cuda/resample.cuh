#pragma once

#include "pipeline/cuda/shared_tile.cuh"

// The resample head: down the columns from global memory, then along the rows from shared memory. Along
// either axis a thread makes four outputs on four lines, so one load of inputs and one of weights feed
// sixteen multiply-adds.
namespace reelay::cuda {

/// Row i of `sums` is line i, and its columns are a group's four outputs.
__device__ __forceinline__ void add_tap(Patch& sums, const Quad& inputs, const float4* weights) {
  const Quad weight = to_quad(__ldg(weights));
  for_each_sample(
      sums, [&](float& sum, int output, int line) { sum = mul_add(weight[output], inputs[line], sum); });
}

/// Calls `add` with the weights of each tap, four at a time where it can, so that their loads are under way
/// together.
template <class Add>
__device__ __forceinline__ void for_each_tap(const float4* weights, int count, Add add) {
#pragma unroll 1
  for (; count >= 4; count -= 4, weights += 4) {
#pragma unroll
    for (int i = 0; i < 4; ++i) add(weights + i);
  }
  if (count >= 2) {
    add(weights++);
    add(weights++);
  }
  if (count % 2 != 0) add(weights);
}

__device__ __forceinline__ TapRange window_of(const AxisTable& axis, int group) {
  const int2 window = __ldg(reinterpret_cast<const int2*>(axis.windows + group));
  return {window.x, window.y};
}

/// `box` is in input columns and output rows. The result is transposed.
__device__ __forceinline__ void resample_down(const AxisTable axis, const PlaneView& input, const Box& box,
                                              const SharedTile& columns) {
  const ThreadRows mine(patches_in(box.width()));
  const int x = box.left + mine.column * patch_side;
  const std::ptrdiff_t pitch = input.pitch;
  with_raw_reader(input, x, [&](const std::byte* top, auto read) {
    mine.for_each_row(box.top >> 2, patches_in(box.bottom), 1, [&](int group) {
      const TapRange window = window_of(axis, group);
      const std::byte* row = top + window.first * pitch;
      Patch sums{};
      for_each_tap(axis.weights + window.weights, axis.span, [&](const float4* weights) {
        add_tap(sums, read(row), weights);
        row += pitch;
      });
      columns.set_patch(group * patch_side, x, sums);
    });
  });
}

/// Adds the taps that lie on the first `count` of the input columns in `columns`.
__device__ __forceinline__ void resample_across(const AxisTable axis, const SharedTile& columns, int count,
                                                const Box& box, const SharedTile& tile, float max_code) {
  const ThreadRows mine(patches_in(box.height()));
  const int y = box.top + mine.column * patch_side;
  // As `columns.at`, but in bytes, which saves an instruction for each tap.
  const auto* bytes = reinterpret_cast<const std::byte*>(columns.values);
  const int pitch = columns.pitch * static_cast<int>(sizeof(float));
  const int start = mine.column * static_cast<int>(sizeof(float4));
  mine.for_each_row(box.left >> 2, patches_in(box.right), 1, [&](int group) {
    const TapRange window = window_of(axis, group);
    const int first = window.first - columns.corner.y;
    const int begin = max(-first, 0);
    const int end = min(count - first, axis.span);
    if (begin >= end) return;
    Patch sums{};
    if (begin > 0) sums = tile.patch(group * patch_side, y);
    int offset = (first + begin) * pitch + start;
    for_each_tap(axis.weights + (window.weights + begin), end - begin, [&](const float4* weights) {
      add_tap(sums, shared_quad(reinterpret_cast<const float*>(bytes + (offset & ~15))), weights);
      offset += pitch;
    });
    if (end == axis.span)
      for_each_sample(sums, [&](float& sum, int, int) { sum = clamp_code(sum, max_code); });
    tile.set_patch(group * patch_side, y, sums);
  });
}

__device__ __forceinline__ void resample_tile(const TileJob& job, const PlaneView& input, const Box& box,
                                              const SharedTile& tile, float* spare) {
  const ResampleHead& head = job.resample;
  const int begin = window_of(head.x, box.left >> 2).first & -patch_side;
  const int end = window_of(head.x, (box.right - 1) >> 2).first + head.x.span;
#pragma unroll 1
  for (int round = 0; round < head.rounds; ++round) {
    if (round > 0) __syncthreads();
    const int left = begin + round * head.chunk;
    const int right = min(left + head.chunk, end);
    const SharedTile columns{spare, skewed_pitch(box.height()), {box.top, left}};
    if (left < right) resample_down(head.y, input, {left, box.top, right, box.bottom}, columns);
    __syncthreads();
    resample_across(head.x, columns, right - left, box, tile, job.max_code);
  }
}

}  // namespace reelay::cuda
