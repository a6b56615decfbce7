#pragma once

#include "pipeline/cuda/shared_tile.cuh"

// The resample head: down the columns from global memory, then along the rows from shared memory. Along
// either axis a thread makes four outputs on four lines, so one load of inputs and one of weights feed
// sixteen multiply-adds.
namespace reelay::cuda {

/// Adds `count` taps, whose inputs `read` gives by their number. Row i of `sums` is line i, and its columns
/// are a group's four outputs.
template <class Read>
__device__ __forceinline__ void add_taps(Patch& sums, const float4* weights, int count, Read read) {
  const auto add = [&](int tap) {
    const Quad weight = to_quad(__ldg(weights++));
    const Quad inputs = read(tap);
    for_each_sample(
        sums, [&](float& sum, int output, int line) { sum = mul_add(weight[output], inputs[line], sum); });
  };
  // Four at a time where it can, so that their loads are under way together.
#pragma unroll 1
  for (int four = 0; four < count >> 2; ++four) {
#pragma unroll
    for (int i = 0; i < 4; ++i) add(4 * four + i);
  }
  if ((count & 2) != 0) {
    add(count & ~3);
    add((count & ~3) + 1);
  }
  if ((count & 1) != 0) add(count - 1);
}

template <int Step, class Read>
__device__ __forceinline__ Patch weigh_steadily(const SteadyGroups& steady, Read read) {
  constexpr SteadyShape shape{Step};
  Patch sums{};
#pragma unroll
  for (int tap = 0; tap < shape.span(); ++tap) {
    const Quad inputs = read(tap);
    for_each_sample(sums, [&](float& sum, int output, int line) {
      if (SteadyShape{Step}.counts(output, tap))
        sum = mul_add(steady.weights[SteadyShape{Step}.place(output, tap)], inputs[line], sum);
    });
  }
  return sums;
}

/// What `add_taps` makes of a steady group's whole window.
template <class Read>
__device__ __forceinline__ Patch weigh_steadily(const SteadyGroups& steady, Read read) {
  return steady.step == 6 ? weigh_steadily<6>(steady, read) : weigh_steadily<8>(steady, read);
}

__device__ __forceinline__ TapRange window_of(const AxisTable& axis, int group) {
  const int2 window = __ldg(reinterpret_cast<const int2*>(axis.windows + group));
  return reinterpret_cast<const TapRange&>(window);
}

/// Where a group's window starts, without a wait for the table if that can be.
__device__ __forceinline__ int start_of(const AxisTable& axis, int group) {
  return axis.steady.has(group) ? axis.steady.origin + group * axis.steady.step
                                : window_of(axis, group).first;
}

/// `box` is in input columns and output rows. The result is transposed.
__device__ __forceinline__ void resample_down(const AxisTable& axis, Sharing sharing,
                                              const DevicePlane& input, const Box& box,
                                              const SharedTile& columns) {
  const ThreadRows mine(sharing, patches_in(box.width()));
  const int x = box.left + mine.column * patch_side;
  const auto from_row = [pitch = input.pitch](int first, const std::byte* top, auto read) {
    return [=, row = moved(top, first, pitch)](int tap) { return read(moved(row, tap, pitch)); };
  };
  mine.for_each_row(box.top >> 2, patches_in(box.bottom), 1, [&](int group) {
    Patch sums{};
    if (axis.steady.has(group) && is_in_word(input, x)) {
      with_word_reader<Codes::subnormal>(input, x, [&](const std::byte* top, auto read) {
        sums = weigh_steadily(axis.steady, from_row(start_of(axis, group), top, read));
      });
    } else {
      const TapRange window = window_of(axis, group);
      with_reader<Codes::subnormal>(input, x, [&](const std::byte* top, auto read) {
        add_taps(sums, axis.weights + window.weights, axis.span, from_row(window.first, top, read));
      });
    }
    if (input.shift != 0 && is_in_word(input, x)) {
      const Quad gains = gains_of_word(input);
      for_each_sample(sums, [&](float& sum, int, int line) { sum *= gains[line]; });
    }
    columns.set_patch(group * patch_side, x, sums);
  });
}

/// Adds the taps that lie on the first `count` of the input columns in `columns`.
__device__ __forceinline__ void resample_across(const AxisTable& axis, Sharing sharing,
                                                const SharedTile& columns, int count, const Box& box,
                                                const SharedTile& tile, float max_code) {
  const ThreadRows mine(sharing, patches_in(box.height()));
  const int y = box.top + mine.column * patch_side;
  // As `columns.at`, but in bytes, and with one rounding for all rows that lie four apart.
  const auto* bytes = reinterpret_cast<const std::byte*>(columns.values) + mine.column * sizeof(float4);
  const auto from_column = [bytes, pitch = columns.pitch * static_cast<int>(sizeof(float))](int first) {
    return [=](int tap) {
      return shared_quad(
          reinterpret_cast<const float*>(bytes + ((first + (tap & 3)) * pitch & ~15) + (tap & ~3) * pitch));
    };
  };
  mine.for_each_row(box.left >> 2, patches_in(box.right), 1, [&](int group) {
    Patch sums{};
    bool is_whole = true;
    if (axis.steady.has(group)) {
      sums = weigh_steadily(axis.steady, from_column(start_of(axis, group) - columns.corner.y));
    } else {
      const TapRange window = window_of(axis, group);
      const int first = window.first - columns.corner.y;
      const int begin = max(-first, 0);
      const int end = min(count - first, axis.span);
      if (begin >= end) return;
      if (begin > 0) sums = tile.patch(group * patch_side, y);
      add_taps(sums, axis.weights + (window.weights + begin), end - begin, from_column(first + begin));
      is_whole = end == axis.span;
    }
    if (is_whole) for_each_sample(sums, [&](float& sum, int, int) { sum = clamp_code(sum, max_code); });
    tile.set_patch(group * patch_side, y, sums);
  });
}

/// Asks for the whole box at once. A thread loads a few rows at a time, and would wait for memory each time.
__device__ __forceinline__ void prefetch(const DevicePlane& plane, const Box& box) {
  constexpr int line = 128;
  constexpr int threads_in_row = 4;
  if (plane.step > plane.pitch) return;  // Turned, or upside down.
  const int thread = static_cast<int>(threadIdx.x);
#pragma unroll 1
  for (int y = box.top + thread / threads_in_row; y < box.bottom; y += block_threads / threads_in_row) {
#pragma unroll 1
    for (int offset = thread % threads_in_row * line; offset < box.width() * plane.step;
         offset += threads_in_row * line)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(address_in(plane, box.left, y) + offset));
  }
}

__device__ __forceinline__ void resample_tile(const ResampleHead& head, float max_code,
                                              const DevicePlane& input, const Box& box,
                                              const SharedTile& tile, float* spare) {
  const int begin = start_of(head.x, box.left >> 2) & -patch_side;
  const int end = start_of(head.x, (box.right - 1) >> 2) + head.x.span;
  prefetch(input, {begin, start_of(head.y, box.top >> 2), end,
                   start_of(head.y, (box.bottom - 1) >> 2) + head.y.span});
#pragma unroll 1
  for (int round = 0; round < head.rounds; ++round) {
    if (round > 0) __syncthreads();
    const int left = begin + round * head.chunk;
    const int right = min(left + head.chunk, end);
    const SharedTile columns{spare, head.pitch, {box.top, left}};
    if (left < right) resample_down(head.y, head.down, input, {left, box.top, right, box.bottom}, columns);
    __syncthreads();
    resample_across(head.x, head.across, columns, right - left, box, tile, max_code);
  }
}

}  // namespace reelay::cuda
