#pragma once

#include "pipeline/cuda/shared_tile.cuh"

// The copy and mix heads.
namespace reelay::cuda {

__device__ __forceinline__ void copy_tile(const CopyHead& head, const PlaneView& input, const Box& box,
                                          const SharedTile& tile) {
  for_each_patch(box, [&](int x, int y) {
    const Point from{x - head.at.x, y - head.at.y};
    Patch patch{};
    if (input.data != nullptr) patch = load_patch(input, from.x, from.y);
    if (head.has_fill) {
      for_each_sample(patch, [&](float& value, int column, int row) {
        const bool inside =
            static_cast<unsigned>(from.x + column) < static_cast<unsigned>(input.size.width) &&
            static_cast<unsigned>(from.y + row) < static_cast<unsigned>(input.size.height);
        if (!inside) value = head.fill;
      });
    }
    tile.set_patch(x, y, patch);
  });
}

/// The weighted sum of the other planes, on their own grid. Beyond the plane its edge repeats.
__device__ __forceinline__ void sum_others(const MixHead& head, const JobViews& views, const Box& box,
                                           const SharedTile& sums) {
  for_each_patch(box, [&](int x, int y) {
    Patch sum = load_patch(views.inputs[1], x, y);
    for_each_sample(sum, [&](float& value, int, int) { value *= head.gains[0]; });
    if (head.others > 1) {
      const Patch second = load_patch(views.inputs[2], x, y);
      for_each_sample(sum, [&](float& value, int column, int row) {
        value = mul_add(second.rows[row][column], head.gains[1], value);
      });
    }
    sums.set_patch(x, y, sum);
  });
}

/// The sum of subsampled planes, interpolated for the patch of luma at (x, y).
__device__ __forceinline__ Patch interpolated(const MixHead& head, const SharedTile& sums, int x, int y) {
  const auto widened = [&](int row) {
    const float* near = sums.at(x >> 1, row);
    const float2 pair = *reinterpret_cast<const float2*>(near);
    const float previous = share_of_previous(head.siting.x);
    const float next = share_of_next(head.siting.x);
    return Quad{towards(pair.x, near[-1], previous), towards(pair.x, pair.y, next),
                towards(pair.y, pair.x, previous), towards(pair.y, near[2], next)};
  };
  Patch wide;
  const int top = head.step.y == 1 ? y : (y >> 1) - 1;
  for (int row = 0; row < patch_side; ++row) wide.rows[row] = widened(top + row);
  if (head.step.y == 1) return wide;

  const float previous = share_of_previous(head.siting.y);
  const float next = share_of_next(head.siting.y);
  Patch result;
  for_each_sample(result, [&](float& value, int column, int row) {
    const int near = 1 + row / 2;
    value = row % 2 == 0 ? towards(wide.rows[near][column], wide.rows[near - 1][column], previous)
                         : towards(wide.rows[near][column], wide.rows[near + 1][column], next);
  });
  return result;
}

__device__ __forceinline__ void mix_tile(const TileJob& job, const JobViews& views, const Box& box,
                                         const SharedTile& tile, float* spare) {
  const MixHead& head = job.mix;
  const Box needed = others_box(box, head.step);
  const SharedTile sums{spare, skewed_pitch(needed.width()), {needed.left, needed.top}};
  if (head.others > 0) sum_others(head, views, needed, sums);
  __syncthreads();
  for_each_patch(box, [&](int x, int y) {
    Patch own = load_patch(views.inputs[0], x, y);
    Patch sum{};
    if (head.others > 0) sum = head.step.x == 1 ? sums.patch(x, y) : interpolated(head, sums, x, y);
    const auto mix_by = [&](MixRule::Kind kind) {
      MixRule rule = head.rule;
      rule.kind = kind;  // A constant, which takes the choice out of the loop.
      for_each_sample(own, [&](float& value, int column, int row) {
        value = clamp_code(mixed(rule, value, sum.rows[row][column]), job.max_code);
      });
    };
    switch (head.rule.kind) {
      case MixRule::Kind::affine: mix_by(MixRule::Kind::affine); break;
      case MixRule::Kind::unsharp: mix_by(MixRule::Kind::unsharp); break;
      case MixRule::Kind::fade: mix_by(MixRule::Kind::fade); break;
    }
    tile.set_patch(x, y, own);
  });
}

}  // namespace reelay::cuda
