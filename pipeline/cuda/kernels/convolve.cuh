#pragma once

#include "pipeline/cuda/kernels/shared_tile.cuh"

// Convolutions in shared memory. Each axis reads along rows and writes transposed, so one routine serves
// both.
namespace reelay::cuda {

using Run = std::array<float, run_length>;

/// The samples around some runs of a line. Loops over it are fully unrolled, so that it lives in registers.
template <int Reach, int Runs>
struct SlidingWindow {
  __device__ void load(int offset) {
    const Quad quad = shared_quad(first + offset);
    for (int i = 0; i < 4; ++i) samples[Reach + offset + i] = quad[i];
  }

  /// For the run that begins at `start`.
  __device__ Run weighed(int start, float centre) const {
    Run sums;
    for (int i = 0; i < run_length; ++i) sums[i] = samples[Reach + start + i] * centre;
    return sums;
  }

  __device__ void add_taps(int start, int distance, float weight, Run& sums) const {
    const float* middle = samples + Reach + start;
    for (int i = 0; i < run_length; ++i)
      sums[i] = mul_add(middle[i - distance] + middle[i + distance], weight, sums[i]);
  }

  const float* first;
  float samples[Reach + Runs * run_length + Reach];
};

/// Those of a radius up to 8, from the centre outwards.
struct NarrowWeights {
  __device__ explicit NarrowWeights(const LinePass& pass) {
    // Plain loads, since those that bypass the order of barriers would be put after the next one.
    const float4* weights = moved(pass.weights, own_copy(0), 1);
    quads[0] = to_quad(weights[0]);
    if (pass.radius >= 4) quads[1] = to_quad(weights[1]);
    if (pass.radius >= 8) quads[2][0] = weights[2].x;
  }

  __device__ float operator[](int tap) const { return quads[tap / 4][tap % 4]; }

  Quad quads[3];
};

/// Gives `store` each run of the `count` results from `first` on. With so few taps, shared memory is as busy
/// as the arithmetic, so neighbouring runs share their loads.
template <int Radius, class Store>
__device__ __forceinline__ void convolve_narrowly(const float* first, int count, const NarrowWeights& weights,
                                                  Store store) {
  constexpr int runs = 3;
  constexpr int reach = round_up(Radius, 4);
#pragma unroll 1
  for (;; first += runs * run_length, count -= runs * run_length) {
    SlidingWindow<reach, runs> window{first};
#pragma unroll
    for (int offset = -reach; offset < reach; offset += 4) window.load(offset);
#pragma unroll
    for (int start = 0; start < runs * run_length; start += run_length) {
      window.load(start + reach);
      window.load(start + reach + 4);
      Run sums = window.weighed(start, weights[0]);
#pragma unroll
      for (int tap = 1; tap <= Radius; ++tap) window.add_taps(start, tap, weights[tap], sums);
      store(sums);
      if (start + run_length >= count) return;
    }
  }
}

/// Calls `visit` with the radius as a constant.
template <int Least, int Most, class Visit>
__device__ __forceinline__ void with_radius(int radius, Visit visit) {
  constexpr int middle = (Least + Most) / 2;
  if constexpr (Least == Most) {
    visit(std::integral_constant<int, Least>{});
  } else if (radius <= middle) {
    with_radius<Least, middle>(radius, visit);
  } else {
    with_radius<middle + 1, Most>(radius, visit);
  }
}

/// One run, for a radius above 8.
__device__ __forceinline__ Run convolve_widely(const float* first, const LinePass& pass) {
  SlidingWindow<max_radius, 1> window{first};
  window.load(0);
  window.load(4);
  Quad weights = to_quad(__ldg(pass.weights));
  Run sums = window.weighed(0, weights[0]);
#pragma unroll
  for (int tap = 1; tap <= max_radius; ++tap) {
    if (tap % 4 == 0) weights = to_quad(__ldg(pass.weights + tap / 4));
    if (tap % 4 == 1) {
      window.load(-tap - 3);
      window.load(run_length + tap - 1);
    }
    window.add_taps(0, tap, weights[tap % 4], sums);
    if (tap > 8 && tap == pass.radius) break;
  }
  return sums;
}

/// A thread takes its share of one line. `unused` is how much of their length, and how many of the lines, lie
/// too far beyond the plane to matter. `IsUsual` spares each result the sum of its address, and a threshold.
/// It holds a barrier, so all threads call it.
template <bool IsUsual>
__device__ __forceinline__ void convolve_lines(const LinePass pass, Point unused, float max_code,
                                               float* memory) {
  const int part = static_cast<int>(threadIdx.x) * pass.per_line >> 16;
  const int line = static_cast<int>(threadIdx.x) - part * pass.lines;
  const int start = part * pass.share;
  const int count = min(pass.share, pass.length - unused.x - start);
  const bool is_idle = count <= 0 || line >= pass.lines - unused.y;
  const int pitch = IsUsual ? usual_pitch : pass.to_pitch;
  const float* first = memory + pass.from + start + (line * (IsUsual ? usual_pitch : pass.from_pitch) & ~3);
  float* to = memory + pass.to + start * pitch + line;
  const NarrowWeights weights(pass);
  __syncthreads();  // Only here, so that the weights arrive while others finish the pass before.
  if (is_idle) return;

  const auto convolve = [&](auto finish) {
    const auto store = [&](Run& sums) {
      const auto place = [&](int i) -> float& { return to[i * (pitch - 1) + (i & -patch_side)]; };
      for (int i = 0; i < run_length; ++i) sums[i] = finish(place(i), sums[i]);
      for (int i = 0; i < run_length; ++i) place(i) = sums[i];
      to += run_length * pitch;
    };
    if (IsUsual || pass.radius <= 8) {
      with_radius<1, 8>(pass.radius,
                        [&](auto radius) { convolve_narrowly<radius()>(first, count, weights, store); });
    } else {
#pragma unroll 1
      for (int x = 0; x < count; x += run_length) {
        Run sums = convolve_widely(first + x, pass);
        store(sums);
      }
    }
  };
  if (!pass.is_unsharp) return convolve([](const float& /*original*/, float sum) { return sum; });
  const Unsharp unsharp{pass.unsharp.amount, IsUsual ? 0 : pass.unsharp.threshold};
  convolve(
      [&](float original, float sum) { return clamp_code(sharpened(original, sum, unsharp), max_code); });
}

/// Leaves `size` of the tile valid, where the job's halo around that is filled. Each pass begins with a
/// barrier.
template <bool IsUsual>
__device__ __forceinline__ void convolve_tile(const TileJob& job, const LinePass* passes, Size size,
                                              float* memory) {
  Point unused{(job.tile.width - size.width) & -run_length, (job.tile.height - size.height) & -run_length};
#pragma unroll 1
  for (int index = 0; index < job.pass_count; ++index) {
    convolve_lines<IsUsual>(passes[index], unused, job.max_code, memory);
    unused = {unused.y, unused.x};
  }
}

/// Fills the part of `box` that lies outside the plane from the part inside.
__device__ __forceinline__ void mirror_edges(const SharedTile& tile, const Box& box, Size plane) {
  const Box inside = box.within(plane);
  const auto fill = [&](const Box& part, int columns) {
    const ThreadRows mine(Sharing::of(columns), columns);
#pragma unroll 1
    for (int x = part.left + mine.column; x < part.right; x += columns) {
      const int source = mirror(x, plane.width);
      mine.for_each_row(part.top, part.bottom, 1,
                        [&](int y) { *tile.at(x, y) = *tile.at(source, mirror(y, plane.height)); });
    }
  };
  if (box.top < 0) fill({box.left, box.top, box.right, inside.top}, 128);
  if (box.bottom > plane.height) fill({box.left, inside.bottom, box.right, box.bottom}, 128);
  fill({box.left, inside.top, inside.left, inside.bottom}, 8);
  fill({inside.right, inside.top, box.right, inside.bottom}, 8);
}

}  // namespace reelay::cuda
