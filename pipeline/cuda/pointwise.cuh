#pragma once

#include "pipeline/cuda/shared_tile.cuh"

// The copy and mix heads.
namespace reelay::cuda {

/// What becomes of the values that the same thread left in the tile before.
enum class Blend { replace, add, keep_outside };

struct Replace {
  __device__ float operator()(float /*before*/, float value) const { return value; }
};

/// Puts the plane, times `gain` and with its corner at `at`, into `box` of the tile. Beyond the plane its
/// edge repeats. With `keep_outside`, `join` makes a sample inside of the tile's and the plane's.
template <Blend How, class Join = Replace>
__device__ __forceinline__ void load_box(const PlaneView& input, Point at, float gain, const Box& box,
                                         const SharedTile& tile, Join join = {}) {
  const ThreadRows mine(patches_in(box.width()));
  const int x = box.left + mine.column * patch_side;
  const RawScale scale = raw_scale(input.sample);
  const int last_row = input.size.height - 1;
  const std::ptrdiff_t pitch = input.pitch;
  gain *= scale.second;
  with_raw_reader(input, x - at.x, [&](const std::byte* top, auto read) {
    mine.for_each_row(box.top, box.bottom, patch_side, [&](int y) {
      Patch patch;
      const std::byte* from = top + min(max(y - at.y, 0), last_row) * pitch;
      for (int row = 0; row < patch_side; ++row) {
        patch.rows[row] = read(from);
        if (static_cast<unsigned>(y - at.y + row) < static_cast<unsigned>(last_row)) from += pitch;
      }
      const Patch earlier = How == Blend::replace ? Patch{} : tile.patch(x, y);
      for_each_sample(patch, [&](float& value, int column, int row) {
        const float before = earlier.rows[row][column];
        const bool outside =
            static_cast<unsigned>(x + column - at.x) >= static_cast<unsigned>(input.size.width) ||
            static_cast<unsigned>(y + row - at.y) > static_cast<unsigned>(last_row);
        value = How == Blend::add ? mul_add(value * scale.first, gain, before) : value * scale.first * gain;
        if (How == Blend::keep_outside) value = outside ? before : join(before, value);
      });
      tile.set_patch(x, y, patch);
    });
  });
}

/// Fills the tile with what is around a copy's input, and says whether the input reaches into it.
__device__ __forceinline__ bool lay_ground(const CopyHead& head, const JobViews& views, const Box& box,
                                           const SharedTile& tile) {
  if (head.has_background) {
    load_box<Blend::replace>(views.inputs[1], {}, 1, box, tile);
  } else {
    Patch filled;
    for_each_sample(filled, [&](float& value, int, int) { value = head.fill; });
    for_each_patch(box, [&](int x, int y) { tile.set_patch(x, y, filled); });
  }
  const Size size = views.inputs[0].size;
  return size.width > 0 && head.at.x < box.right && head.at.y < box.bottom &&
         head.at.x + size.width > box.left && head.at.y + size.height > box.top;
}

__device__ __forceinline__ void paste_tile(const CopyHead& head, const JobViews& views, const Box& box,
                                           const SharedTile& tile) {
  if (lay_ground(head, views, box, tile))
    load_box<Blend::keep_outside>(views.inputs[0], head.at, 1, box, tile);
}

__device__ __forceinline__ void blend_tile(const TileJob& job, const JobViews& views, const Box& box,
                                           const SharedTile& tile) {
  const CopyHead& head = job.copy;
  if (!lay_ground(head, views, box, tile)) return;
  const float opacity = views.opacity;
  if (head.has_coverage) {
    load_box<Blend::keep_outside>(views.inputs[2], head.at, 1, box, tile,
                                  [&, per_code = 1 / job.max_code](float ground, float code) {
                                    return uncovered(ground, code * per_code, head.clear, opacity);
                                  });
  }
  load_box<Blend::keep_outside>(views.inputs[0], head.at, 1, box, tile, [&](float ground, float input) {
    return covered(head.has_coverage ? ground : uncovered(ground, opacity), input, opacity, job.max_code);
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

/// The tile holds the mix's own plane.
__device__ __forceinline__ void mix_tile(const TileJob& job, const JobViews& views, const Box& box,
                                         const SharedTile& tile, float* spare) {
  const MixHead& head = job.mix;
  const Box needed = others_box(box, head.step);
  const SharedTile sums{spare, skewed_pitch(needed.width()), {needed.left, needed.top}};
  if (head.others > 0) load_box<Blend::replace>(views.inputs[1], {}, head.gains[0], needed, sums);
  if (head.others > 1) load_box<Blend::add>(views.inputs[2], {}, head.gains[1], needed, sums);
  __syncthreads();
  for_each_patch(box, [&](int x, int y) {
    Patch own = tile.patch(x, y);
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
