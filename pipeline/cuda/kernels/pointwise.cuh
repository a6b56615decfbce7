#pragma once

#include "pipeline/cuda/kernels/shared_tile.cuh"

// The copy and mix heads.
namespace reelay::cuda {

/// The samples from (x, y) on. Beyond the plane its edge repeats. If its word is `Known`, x is that of one.
template <Word Known = Word::none>
__device__ __forceinline__ Patch load_patch(DevicePlane plane, int x, int y) {
  const int last_row = plane.size.height - 1;
  int rows[patch_side];
  for (int i = 0; i < patch_side; ++i) rows[i] = __viaddmin_s32_relu(y, i, last_row);
  Patch patch;
  const auto load_rows = [&](const std::byte* top, auto read) {
    for (int i = 0; i < patch_side; ++i) patch.rows[i] = read(moved(top, rows[i], plane.pitch));
  };
  if constexpr (Known == Word::none) {
    with_reader<Codes::whole>(plane, x, load_rows);
  } else {
    plane.word = Known;
    with_word_reader<Codes::whole>(plane, x, load_rows);
  }
  return patch;
}

/// What is around a copy's input.
__device__ __forceinline__ Patch ground_of(const CopyHead& head, const JobViews& views, int x, int y) {
  if (head.has_background) return load_patch(views.inputs[1], x, y);
  Patch filled;
  for_each_sample(filled, [&](float& value, int, int) { value = head.fill; });
  return filled;
}

/// Where the plane, from its sample `first` on, reaches into the ground, `join` makes a sample of both.
template <class Join>
__device__ __forceinline__ void lay_on(Patch& ground, const DevicePlane& plane, Point first, Join join) {
  const Size size = plane.size;
  if (first.x <= -patch_side || first.y <= -patch_side || first.x >= size.width || first.y >= size.height)
    return;
  const Patch laid = load_patch(plane, first.x, first.y);
  for_each_sample(ground, [&](float& value, int column, int row) {
    if (static_cast<unsigned>(first.x + column) < static_cast<unsigned>(size.width) &&
        static_cast<unsigned>(first.y + row) < static_cast<unsigned>(size.height))
      value = join(value, laid.rows[row][column]);
  });
}

__device__ __forceinline__ void copy_tile(const TileJob& job, const JobViews& views, const Box& box,
                                          const SharedTile& tile) {
  const CopyHead& head = job.copy;
  if (!head.has_fill && !head.has_background) {
    return for_each_patch(job.filled, box, [&](int x, int y) {
      tile.set_patch(x, y, load_patch(views.inputs[0], x - head.at.x, y - head.at.y));
    });
  }
  for_each_patch(job.filled, box, [&](int x, int y) {
    Patch patch = ground_of(head, views, x, y);
    if (views.inputs[0].size.width > 0)
      lay_on(patch, views.inputs[0], {x - head.at.x, y - head.at.y},
             [](float, float input) { return input; });
    tile.set_patch(x, y, patch);
  });
}

__device__ __forceinline__ void blend_tile(const TileJob& job, const JobViews& views, const Box& box,
                                           const SharedTile& tile) {
  const CopyHead& head = job.copy;
  const float opacity = views.opacity;
  const float per_code = 1 / job.max_code;
  for_each_patch(job.filled, box, [&](int x, int y) {
    Patch patch = ground_of(head, views, x, y);
    if (views.inputs[0].size.width > 0) {
      const Point first{x - head.at.x, y - head.at.y};
      if (head.has_coverage) {
        lay_on(patch, views.inputs[2], first, [&](float ground, float code) {
          return uncovered(ground, code * per_code, head.clear, opacity);
        });
      }
      lay_on(patch, views.inputs[0], first, [&](float ground, float input) {
        return covered(head.has_coverage ? ground : uncovered(ground, opacity), input, opacity, job.max_code);
      });
    }
    tile.set_patch(x, y, patch);
  });
}

/// The weighted sum of a mix's other planes.
template <Word Known>
__device__ __forceinline__ Patch sum_of_others(const MixHead& head, const JobViews& views, int x, int y) {
  Patch sum{};
  const auto add = [&](int other) {
    const Patch term = load_patch<Known>(views.inputs[1 + other], x, y);
    const float gain = other == 0 ? head.gains[0] : head.gains[1];
    for_each_sample(sum, [&](float& value, int column, int row) {
      value = mul_add(term.rows[row][column], gain, value);
    });
  };
  if constexpr (Known == Word::none) {
#pragma unroll 1
    for (int other = 0; other < head.others; ++other) add(other);
  } else if (head.others == 2) {
    add(0);
    add(1);
  } else if (head.others == 1) {
    add(0);
  }
  return sum;
}

/// The same for subsampled planes, whose edge repeats for one column. That needs no slower reader.
template <Word Known>
__device__ __forceinline__ Patch sum_around_others(const MixHead& head, const JobViews& views, int x, int y) {
  const int inside = __vimin_s32_relu(x, (views.inputs[1].size.width - 1) & -patch_side);
  Patch sum = sum_of_others<Known>(head, views, inside, y);
  for (Quad& row : sum.rows) {
    if (x < inside) row[3] = row[0];
    if (x > inside) row[0] = row[3];
  }
  return sum;
}

/// The sum of subsampled planes, interpolated for a patch of luma. `near` is the one at the patch's corner.
__device__ __forceinline__ Patch interpolated(const MixHead& head, const float* near) {
  const auto widened = [&](int row) {
    const float* own = near + row * head.sums_pitch;
    const float2 pair = *reinterpret_cast<const float2*>(own);
    const float previous = share_of_previous(head.siting.x);
    const float next = share_of_next(head.siting.x);
    return Quad{towards(pair.x, own[-1], previous), towards(pair.x, pair.y, next),
                towards(pair.y, pair.x, previous), towards(pair.y, own[2], next)};
  };
  Patch wide;
  const int top = head.step.y == 1 ? 0 : -1;
  for (int row = 0; row < patch_side; ++row) wide.rows[row] = widened(top + row);
  if (head.step.y == 1) return wide;

  const float previous = share_of_previous(head.siting.y);
  const float next = share_of_next(head.siting.y);
  Patch result;
  for_each_sample(result, [&](float& value, int column, int row) {
    const int own = 1 + row / 2;
    value = row % 2 == 0 ? towards(wide.rows[own][column], wide.rows[own - 1][column], previous)
                         : towards(wide.rows[own][column], wide.rows[own + 1][column], next);
  });
  return result;
}

/// With a `Known` word, the rule is affine.
template <Word Known>
__device__ __forceinline__ void mix_tile(const TileJob& job, const JobViews& views, const Box& box,
                                         const SharedTile& tile, float* spare) {
  MixHead head = job.mix;
  if (Known != Word::none) head.rule.offset = own_copy(head.rule.offset);
  const auto mix_with = [&](auto sum_at) {
    for_each_patch(job.filled, box, [&](int x, int y) {
      // A known word takes few registers, so its load can be under way while the sum is made.
      Patch own;
      if (Known != Word::none) own = load_patch<Known>(views.inputs[0], x, y);
      const Patch sum = sum_at(x, y);
      if (Known == Word::none) own = load_patch(views.inputs[0], x, y);
      const auto mix_by = [&](MixRule::Kind kind) {
        MixRule rule = head.rule;
        rule.kind = kind;  // A constant, which takes the choice out of the loop.
        for_each_sample(own, [&](float& value, int column, int row) {
          value = clamp_code(mixed(rule, value, sum.rows[row][column]), job.max_code);
        });
      };
      switch (Known == Word::none ? head.rule.kind : MixRule::Kind::affine) {
        case MixRule::Kind::affine: mix_by(MixRule::Kind::affine); break;
        case MixRule::Kind::unsharp: mix_by(MixRule::Kind::unsharp); break;
        case MixRule::Kind::fade: mix_by(MixRule::Kind::fade); break;
      }
      tile.set_patch(x, y, own);
    });
  };
  if (head.step.x == 1)
    return mix_with([&](int x, int y) { return sum_of_others<Known>(head, views, x, y); });

  const Box needed = others_box(box, head.step);
  const auto sum_at = [&](int x, int y) {
    return spare + (y - needed.top) * head.sums_pitch + x - needed.left;
  };
  for_each_patch(head.sums, needed, [&](int x, int y) {
    set_shared_patch(sum_at(x, y), head.sums_pitch, sum_around_others<Known>(head, views, x, y));
  });
  __syncthreads();
  mix_with([&](int x, int y) { return interpolated(head, sum_at(x >> 1, y >> (head.step.y - 1))); });
}

/// Most mixes are a row of a colour matrix on planar video, and then need no choices for each patch.
__device__ __forceinline__ void mix_tile(const TileJob& job, const JobViews& views, const Box& box,
                                         const SharedTile& tile, float* spare) {
  const Word word = job.mix.rule.kind == MixRule::Kind::affine ? views.word_of_inputs : Word::none;
  if (word == Word::bytes) return mix_tile<Word::bytes>(job, views, box, tile, spare);
  if (word == Word::halves) return mix_tile<Word::halves>(job, views, box, tile, spare);
  mix_tile<Word::none>(job, views, box, tile, spare);
}

}  // namespace reelay::cuda
