#pragma once

#include "pipeline/cuda/shared_tile.cuh"

// The resample head: down the columns from global memory, then along the rows from shared memory. Along
// either axis a thread makes four outputs on four lines, so one load of inputs and one of weights feed
// sixteen multiply-adds.
namespace reelay::cuda {

/// Row i of `sums` is line i, and its columns are a group's four outputs. The tap counts for those from
/// `first` up to `end`.
__device__ __forceinline__ void add_tap(Patch& sums, const Quad& inputs, const float4* weights, int first,
                                        int end) {
  Quad weight{};
  if (end - first == 1) {
    weight[first] = __ldg(&weights->x + first);
  } else {
    weight = to_quad(__ldg(weights));
  }
  for_each_sample(sums, [&](float& sum, int output, int line) {
    if (output >= first && output < end) sum = mul_add(weight[output], inputs[line], sum);
  });
}

/// How many of a staggered group's outputs have begun at this tap.
constexpr int outputs_begun(int tap) {
  int count = 0;
  while (count < patch_side && stagger(count) <= tap) ++count;
  return count;
}

/// Adds `count` taps, whose inputs `next` gives in turn. It takes four at a time where it can, so that their
/// loads are under way together.
template <class Next>
__device__ __forceinline__ void add_taps(Patch& sums, const float4* weights, int count, bool is_staggered,
                                         Next next) {
  const auto add = [&](int first = 0, int end = patch_side) { add_tap(sums, next(), weights++, first, end); };
  if (is_staggered) {
#pragma unroll
    for (int tap = 0; tap < outer_taps; ++tap) add(0, outputs_begun(tap));
    count -= 2 * outer_taps;
  }
#pragma unroll 1
  for (; count >= 4; count -= 4) {
#pragma unroll
    for (int i = 0; i < 4; ++i) add();
  }
  if (count >= 2) {
    add();
    add();
  }
  if (count % 2 != 0) add();
  if (is_staggered) {
#pragma unroll
    for (int left = outer_taps - 1; left >= 0; --left) add(patch_side - outputs_begun(left));
  }
}

__device__ __forceinline__ TapRange window_of(const AxisTable& axis, int group) {
  const int2 window = __ldg(reinterpret_cast<const int2*>(axis.windows + group));
  return reinterpret_cast<const TapRange&>(window);
}

/// `box` is in input columns and output rows. The result is transposed.
__device__ __forceinline__ void resample_down(const AxisTable axis, Sharing sharing, const PlaneView& input,
                                              const Box& box, const SharedTile& columns) {
  const ThreadRows mine(sharing, patches_in(box.width()));
  const int x = box.left + mine.column * patch_side;
  const int pitch = input.pitch;
  with_reader<Codes::subnormal>(input, x, [&](const std::byte* top, auto read) {
    mine.for_each_row(box.top >> 2, patches_in(box.bottom), 1, [&](int group) {
      const TapRange window = window_of(axis, group);
      int row = window.first;
      Patch sums{};
      add_taps(sums, axis.weights + window.weights, axis.span, window.is_staggered,
               [&] { return read(top + std::ptrdiff_t{row++} * pitch); });
      columns.set_patch(group * patch_side, x, sums);
    });
  });
}

/// Adds the taps that lie on the first `count` of the input columns in `columns`.
__device__ __forceinline__ void resample_across(const AxisTable axis, Sharing sharing,
                                                const SharedTile& columns, int count, const Box& box,
                                                const SharedTile& tile, float max_code) {
  const ThreadRows mine(sharing, patches_in(box.height()));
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
    int offset = (first + begin - 1) * pitch + start;
    add_taps(sums, axis.weights + (window.weights + begin), end - begin,
             window.is_staggered && end - begin == axis.span, [&] {
               offset += pitch;
               return shared_quad(reinterpret_cast<const float*>(bytes + (offset & ~15)));
             });
    if (end == axis.span)
      for_each_sample(sums, [&](float& sum, int, int) { sum = clamp_code(sum, max_code); });
    tile.set_patch(group * patch_side, y, sums);
  });
}

/// Asks for the whole box at once. A thread's own loads come four at a time, and each four would wait for
/// memory.
__device__ __forceinline__ void prefetch(const PlaneView& plane, const Box& box) {
  constexpr int line = 128;
  constexpr int threads_in_row = 4;
  if (plane.step > plane.pitch) return;  // Turned.
  const int thread = static_cast<int>(threadIdx.x);
#pragma unroll 1
  for (int y = box.top + thread / threads_in_row; y < box.bottom; y += block_threads / threads_in_row) {
#pragma unroll 1
    for (int offset = thread % threads_in_row * line; offset < box.width() * plane.step;
         offset += threads_in_row * line)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(plane.at(box.left, y) + offset));
  }
}

__device__ __forceinline__ void resample_tile(const TileJob& job, const PlaneView& input, const Box& box,
                                              const SharedTile& tile, float* spare) {
  const ResampleHead& head = job.resample;
  const int begin = window_of(head.x, box.left >> 2).first & -patch_side;
  const int end = window_of(head.x, (box.right - 1) >> 2).first + head.x.span;
  prefetch(input, {begin, window_of(head.y, box.top >> 2).first, end,
                   window_of(head.y, (box.bottom - 1) >> 2).first + head.y.span});
#pragma unroll 1
  for (int round = 0; round < head.rounds; ++round) {
    if (round > 0) __syncthreads();
    const int left = begin + round * head.chunk;
    const int right = min(left + head.chunk, end);
    const SharedTile columns{spare, skewed_pitch(box.height()), {box.top, left}};
    if (left < right) resample_down(head.y, head.down, input, {left, box.top, right, box.bottom}, columns);
    __syncthreads();
    resample_across(head.x, head.across, columns, right - left, box, tile, job.max_code);
  }
}

}  // namespace reelay::cuda
