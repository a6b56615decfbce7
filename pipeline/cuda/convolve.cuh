#pragma once

#include "pipeline/cuda/shared_tile.cuh"

// Convolutions in shared memory. Each axis reads along rows and writes transposed, so one routine serves
// both.
namespace reelay::cuda {

struct Run {
  float values[run_length];
};

/// The `run_length` results from `centre` on. Fully unrolled, so that the sliding window lives in registers.
__device__ __forceinline__ Run convolve_run(const float* centre, const HalfKernel& kernel) {
  float window[max_radius + run_length + max_radius];
  float* const middle = window + max_radius;
  const auto load = [&](int offset) {
    const Quad quad = *reinterpret_cast<const Quad*>(centre + offset);
    for (int i = 0; i < 4; ++i) middle[offset + i] = quad[i];
  };
  load(0);
  load(4);
  Run sums;
  for (int i = 0; i < run_length; ++i) sums.values[i] = middle[i] * kernel.centre;
#pragma unroll
  for (int reached = 0; reached < max_radius; reached += 4) {
    const float4 loaded = __ldg(kernel.sides + reached / 4);
    const Quad weights{loaded.x, loaded.y, loaded.z, loaded.w};
    load(-reached - 4);
    load(run_length + reached);
#pragma unroll
    for (int step = 0; step < 4; ++step) {
      const int tap = reached + step + 1;
#pragma unroll
      for (int i = 0; i < run_length; ++i)
        sums.values[i] = mul_add(middle[i - tap] + middle[i + tap], weights[step], sums.values[i]);
      if (tap == kernel.radius) return sums;
    }
  }
  return sums;
}

/// Convolves the rows of `box` in `from`, and puts the result in `to`, transposed.
/// With `unsharp`, the result is a mask for what is there.
__device__ __forceinline__ void convolve_rows(const SharedTile& from, const Box& box,
                                              const HalfKernel& kernel, const SharedTile& to,
                                              const Unsharp* unsharp, float max_code) {
  for_each_cell(box.height(), box.width() >> 3, [&](int row, int run) {
    const int x = box.left + run * run_length;
    const int y = box.top + row;
    Run results = convolve_run(from.at(x, y), kernel);
    float* const first = to.at(y, x);
    const auto place = [&](int i) -> float& { return first[i * to.patch_pitch() + (i & -patch_side)]; };
    if (unsharp != nullptr) {
      for (int i = 0; i < run_length; ++i)
        results.values[i] = clamp_code(sharpened(place(i), results.values[i], *unsharp), max_code);
    }
    for (int i = 0; i < run_length; ++i) place(i) = results.values[i];
  });
}

/// Leaves `box` of the tile valid. Its sides are whole runs, and the job's halo around it is filled.
__device__ __forceinline__ void convolve_tile(const TileJob& job, const Box& box, const SharedTile& tile,
                                              float* spare) {
  Point halo = job.halo;
  for (int index = 0; index < job.convolution_count; ++index) {
    const TileConvolution& convolution = job.convolutions[index];
    const Box before = box.grown(padded(halo));
    halo = {halo.x - convolution.x.radius, halo.y - convolution.y.radius};
    const Box after = box.grown(padded(halo));
    const SharedTile turned{spare, skewed_pitch(before.height()), {before.top, after.left}};
    convolve_rows(tile, {after.left, before.top, after.right, before.bottom}, convolution.x, turned, nullptr,
                  0);
    __syncthreads();
    convolve_rows(turned, {after.top, after.left, after.bottom, after.right}, convolution.y, tile,
                  convolution.is_unsharp ? &convolution.unsharp : nullptr, job.max_code);
    __syncthreads();
  }
}

/// Fills the part of `box` that lies outside the plane from the part inside.
__device__ __forceinline__ void mirror_edges(const SharedTile& tile, const Box& box, Size plane) {
  const Box inside = box.within(plane);
  const auto mirrored = [&](int x, int y) {
    *tile.at(x, y) = *tile.at(mirror(x, plane.width), mirror(y, plane.height));
  };
  const int left = inside.left - box.left;
  const int top = inside.top - box.top;
  for_each_cell(box.width() - inside.width(), inside.height(), [&](int column, int row) {
    mirrored(box.left + column + (column < left ? 0 : inside.width()), inside.top + row);
  });
  for_each_cell(box.width(), box.height() - inside.height(), [&](int column, int row) {
    mirrored(box.left + column, box.top + row + (row < top ? 0 : inside.height()));
  });
}

}  // namespace reelay::cuda
