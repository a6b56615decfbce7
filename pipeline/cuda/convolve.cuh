#pragma once

#include "pipeline/cuda/shared_tile.cuh"

// Convolutions in shared memory. Each axis reads along rows and writes transposed, so one routine serves
// both.
namespace reelay::cuda {

struct Run {
  float values[run_length];
};

/// The `run_length` results from `centre` on. Fully unrolled, so that the sliding window lives in registers.
__device__ __forceinline__ Run convolve_run(const float* centre, const HalfKernel& kernel,
                                            const Quad& nearest) {
  float window[max_radius + run_length + max_radius];
  float* const middle = window + max_radius;
  const auto load = [&](int offset) {
    const Quad quad = shared_quad(centre + offset);
    for (int i = 0; i < 4; ++i) middle[offset + i] = quad[i];
  };
  load(0);
  load(4);
  Run sums;
  for (int i = 0; i < run_length; ++i) sums.values[i] = middle[i] * kernel.centre;
#pragma unroll
  for (int reached = 0; reached < max_radius; reached += 4) {
    const Quad weights = reached == 0 ? nearest : to_quad(__ldg(kernel.sides + reached / 4));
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

/// Convolves the rows of `box` in `from`. Each result goes to its place in `to`, transposed, as `finish` of
/// itself and of what was there.
template <class Finish>
__device__ __forceinline__ void convolve_rows(const SharedTile& from, const Box& box, const HalfKernel kernel,
                                              const SharedTile& to, Finish finish) {
  const ThreadRows mine(box.height());
  const int y = box.top + mine.column;
  const float* row = from.at(0, y);
  const Quad nearest = to_quad(__ldg(kernel.sides));
  mine.for_each_row(box.left, box.right, run_length, [&](int x) {
    const Run results = convolve_run(row + x, kernel, nearest);
    for (int i = 0; i < run_length; ++i) {
      float& place = to.patch_at(y, x)[i * to.patch_pitch() + (i & -patch_side)];
      place = finish(results.values[i], place);
    }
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
    const auto plain = [](float blurred, const float&) { return blurred; };
    convolve_rows(tile, {after.left, before.top, after.right, before.bottom}, convolution.x, turned, plain);
    __syncthreads();
    const Box columns{after.top, after.left, after.bottom, after.right};
    if (convolution.is_unsharp) {
      convolve_rows(turned, columns, convolution.y, tile,
                    [unsharp = convolution.unsharp, max_code = job.max_code](float blurred, float value) {
                      return clamp_code(sharpened(value, blurred, unsharp), max_code);
                    });
    } else {
      convolve_rows(turned, columns, convolution.y, tile, plain);
    }
    __syncthreads();
  }
}

/// Fills the part of `box` that lies outside the plane from the part inside.
__device__ __forceinline__ void mirror_edges(const SharedTile& tile, const Box& box, Size plane) {
  const Box inside = box.within(plane);
  const auto fill = [&](const Box& part) {
    if (part.width() == 0 || part.height() == 0) return;
    const ThreadRows mine(part.width());
    const int x = part.left + mine.column;
    const int source = mirror(x, plane.width);
    mine.for_each_row(part.top, part.bottom, 1,
                      [&](int y) { *tile.at(x, y) = *tile.at(source, mirror(y, plane.height)); });
  };
  fill({box.left, box.top, box.right, inside.top});
  fill({box.left, inside.bottom, box.right, box.bottom});
  fill({box.left, inside.top, inside.left, inside.bottom});
  fill({inside.right, inside.top, box.right, inside.bottom});
}

}  // namespace reelay::cuda
