#pragma once

#include "pipeline/cuda/shared_tile.cuh"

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

/// Gives `store` each run of the `count` results from `first` on, for a radius up to `Radius`. With so few
/// taps, shared memory is as busy as the arithmetic, so neighbouring runs share their loads.
template <int Radius, class Store>
__device__ __forceinline__ void convolve_narrowly(const float* first, int count, const LinePass& pass,
                                                  Store store) {
  if constexpr (Radius > 1) {
    if (pass.radius < Radius) return convolve_narrowly<Radius - 1>(first, count, pass, store);
  }
  constexpr int runs = 3;
  constexpr int reach = round_up(Radius, 4);
  Quad weights[Radius / 4 + 1];
  for (int i = 0; i <= Radius / 4; ++i) weights[i] = to_quad(__ldg(pass.weights + i));
#pragma unroll 1
  for (;; first += runs * run_length, count -= runs * run_length) {
    SlidingWindow<reach, runs> window{first};
#pragma unroll
    for (int offset = -reach; offset < reach; offset += 4) window.load(offset);
#pragma unroll
    for (int start = 0; start < runs * run_length; start += run_length) {
      window.load(start + reach);
      window.load(start + reach + 4);
      Run sums = window.weighed(start, weights[0][0]);
#pragma unroll
      for (int tap = 1; tap <= Radius; ++tap) window.add_taps(start, tap, weights[tap / 4][tap % 4], sums);
      store(sums);
      if (start + run_length >= count) return;
    }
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
template <bool IsUsual>
__device__ __forceinline__ void convolve_lines(const LinePass pass, Point unused, float max_code,
                                               float* memory) {
  const int part = static_cast<int>(threadIdx.x) * pass.per_line >> 16;
  const int line = static_cast<int>(threadIdx.x) - part * pass.lines;
  const int start = part * pass.share;
  const int count = min(pass.share, pass.length - unused.x - start);
  if (count <= 0 || line >= pass.lines - unused.y) return;
  const float* first = memory + pass.from + start + (line * pass.from_pitch & ~3);
  const int pitch = IsUsual ? usual_pitch : pass.to_pitch;
  float* to = memory + pass.to + start * pitch + line;
  const auto store = [&](Run& sums) {
    const auto place = [&](int i) -> float& { return to[i * (pitch - 1) + (i & -patch_side)]; };
    if (pass.is_unsharp) {
      const Unsharp unsharp{pass.unsharp.amount, IsUsual ? 0 : pass.unsharp.threshold};
      for (int i = 0; i < run_length; ++i)
        sums[i] = clamp_code(sharpened(place(i), sums[i], unsharp), max_code);
    }
    for (int i = 0; i < run_length; ++i) place(i) = sums[i];
    to += run_length * pitch;
  };
  if (IsUsual || pass.radius <= 8) {
    convolve_narrowly<8>(first, count, pass, store);
  } else {
#pragma unroll 1
    for (int x = 0; x < count; x += run_length) {
      Run sums = convolve_widely(first + x, pass);
      store(sums);
    }
  }
}

/// Leaves `size` of the tile valid, where the job's halo around that is filled.
template <bool IsUsual>
__device__ __forceinline__ void convolve_tile(const TileJob& job, const LinePass* passes, Size size,
                                              float* memory) {
  Point unused{(job.tile.width - size.width) & -run_length, (job.tile.height - size.height) & -run_length};
#pragma unroll 1
  for (int index = 0; index < job.pass_count; ++index) {
    convolve_lines<IsUsual>(passes[index], unused, job.max_code, memory);
    unused = {unused.y, unused.x};
    __syncthreads();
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
