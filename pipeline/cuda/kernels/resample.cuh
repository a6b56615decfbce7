#pragma once

#include "pipeline/cuda/kernels/shared_tile.cuh"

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

__device__ __forceinline__ int steady_start_of(const AxisTable& axis, int group) {
  return axis.steady.origin + group * axis.steady.step;
}

/// Where a group's window starts, without a wait for the table if that can be.
__device__ __forceinline__ int start_of(const AxisTable& axis, int group) {
  return axis.steady.has(group) ? steady_start_of(axis, group) : window_of(axis, group).first;
}

/// `box` is in input columns and output rows. The result is transposed.
__device__ __forceinline__ void resample_down(const AxisTable& axis, Sharing sharing,
                                              const DevicePlane& input, const Box& box,
                                              const SharedTile& columns) {
  const ThreadRows mine(sharing, patches_in(box.width()));
  const int x = box.left + mine.column * patch_side;
  const auto from_row = [pitch = own_copy(input.pitch)](int first, const std::byte* top, auto read) {
    return [=, row = moved(top, first, pitch)](int tap) {
      return read(tap == 0 ? row : moved(row, tap, pitch));
    };
  };
  mine.for_each_row(box.top >> 2, patches_in(box.bottom), 1, [&](int group) {
    Patch sums{};
    if (axis.steady.has(group) && is_in_word(input, x)) {
      with_word_reader<Codes::subnormal>(input, x, [&](const std::byte* top, auto read) {
        sums = weigh_steadily(axis.steady, from_row(steady_start_of(axis, group), top, read));
      });
    } else {
      const TapRange window = window_of(axis, group);
      with_reader<Codes::subnormal>(input, x, [&](const std::byte* top, auto read) {
        add_taps(sums, axis.weights + window.weights, axis.span, from_row(window.first, top, read));
      });
    }
    if (input.word == Word::shifted_halves && is_in_word(input, x)) {
      for_each_sample(sums, [&](float& sum, int, int line) {
        if (line % 2 == 0) sum *= gain_of_even_columns(input);
      });
    }
    columns.set_patch(group * patch_side, x, sums);
  });
}

/// The input columns of a round, after the way down. Those of two planes take turns.
struct Columns {
  /// Gives the function that reads a plane's columns from `first` on, by their number, in the `patch`th four
  /// rows. As `tile.at`, but in bytes, and with one rounding for all columns that lie four apart.
  __device__ auto reader(int plane, int first, int patch) const {
    const auto* bytes = reinterpret_cast<const std::byte*>(tile.values) + patch * sizeof(float4);
    const int pitch = tile.pitch * static_cast<int>(sizeof(float));
    return [bytes, start = (first * planes + plane - tile.corner.y) * pitch, step = planes * pitch](int tap) {
      return shared_quad(
          reinterpret_cast<const float*>(bytes + ((start + (tap & 3) * step) & ~15) + (tap & ~3) * step));
    };
  }

  SharedTile tile;
  int planes;
  int begin;  ///< In a plane's own columns.
  int end;
};

/// Adds the taps that lie on `columns`. `results` has `keep(plane, x, y, sums)`, and `kept(x, y)` for what
/// earlier rounds have left.
template <class Results>
__device__ __forceinline__ void resample_across(const AxisTable& axis, Sharing sharing,
                                                const Columns& columns, const Box& box, float max_code,
                                                const Results& results) {
  const ThreadRows mine(sharing, patches_in(box.height()));
  const int y = box.top + mine.column * patch_side;
  const int end = patches_in(box.right);
  // The second plane's groups are numbered on from the first's.
  const int per_plane = end - (box.left >> 2);
  mine.for_each_row(box.left >> 2, end + (columns.planes - 1) * per_plane, 1, [&](int number) {
    const int plane = columns.planes > 1 && number >= end ? 1 : 0;
    const int group = number - plane * per_plane;
    Patch sums{};
    bool is_whole = true;
    if (axis.steady.has(group)) {
      sums = weigh_steadily(axis.steady, columns.reader(plane, steady_start_of(axis, group), mine.column));
    } else {
      const TapRange window = window_of(axis, group);
      int first_tap = 0;
      int end_tap = axis.span;
      if constexpr (Results::has_rounds) {
        first_tap = max(columns.begin - window.first, 0);
        end_tap = min(columns.end - window.first, axis.span);
        if (first_tap >= end_tap) return;
        if (first_tap > 0) sums = results.kept(group * patch_side, y);
        is_whole = end_tap == axis.span;
      }
      add_taps(sums, axis.weights + (window.weights + first_tap), end_tap - first_tap,
               columns.reader(plane, window.first + first_tap, mine.column));
    }
    if (is_whole) for_each_sample(sums, [&](float& sum, int, int) { sum = clamp_code(sum, max_code); });
    results.keep(plane, group * patch_side, y, sums);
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

template <class Results>
__device__ __forceinline__ void resample_tile(const ResampleHead& head, float max_code,
                                              const DevicePlane& input, const Box& box, float* spare,
                                              const Results& results) {
  const int begin = start_of(head.x, box.left >> 2) & -patch_side;
  const int end = start_of(head.x, (box.right - 1) >> 2) + head.x.span;
  const int planes = Results::has_rounds ? 1 : head.planes;
  const int top = box.top >> 2;
  const int last = (box.bottom - 1) >> 2;
  // A steady group's bytes are all under way at once anyway.
  if (input.word != Word::bytes || !head.y.steady.has(top) || !head.y.steady.has(last)) {
    prefetch(input,
             {begin * planes, start_of(head.y, top), end * planes, start_of(head.y, last) + head.y.span});
  }
#pragma unroll 1
  for (int round = 0; round < (Results::has_rounds ? head.rounds : 1); ++round) {
    if (round > 0) __syncthreads();
    const int left = begin + round * head.chunk;
    const int right = Results::has_rounds ? min(left + head.chunk, end) : end;
    const Box part{left * planes, box.top, right * planes, box.bottom};
    const Columns columns{{spare, head.pitch, {part.top, part.left}}, planes, left, right};
    if (left < right) resample_down(head.y, head.down, input, part, columns.tile);
    __syncthreads();
    resample_across(head.x, head.across, columns, box, max_code, results);
  }
}

}  // namespace reelay::cuda
