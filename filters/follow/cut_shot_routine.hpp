#pragma once

#include <string_view>

#include "filters/follow/aim_camera_routine.hpp"

namespace reelay::routines {

/// What a `Camera` shows of a plane, scaled by Catmull-Rom: down the columns, then along the rows. Its inputs
/// are the plane and the camera. Unlike a `Resample`'s, its weights are new for every frame.
struct CutShot {
  static constexpr std::string_view name = "cut_shot";
  static constexpr int members = 256;
  static constexpr Size part{64, 16};
  static constexpr int steepest_shrink = 4;
  static constexpr int most_taps = 4 * steepest_shrink;

  /// One axis of the plane, in samples.
  struct Axis {
    float pixels_in = 0;  ///< The length of the whole picture that comes in.
    float pixels_out = 0;
    float step = 1;    ///< Pixels to a sample.
    float offset = 0;  ///< Of the first sample, in pixels.
    float widest = 1;  ///< As in `AimCamera`.
  };

  template <int Outputs>
  struct Windows {
    std::array<int, Outputs> first;
    std::array<std::array<float, Outputs>, most_taps> weights;
  };

  struct Shared {
    Windows<part.width> across;
    Windows<part.height> down;
    std::array<std::array<float, part.width * steepest_shrink + most_taps>, part.height> rows;
  };

  /// Where an axis's outputs come from in this frame.
  struct Mapping {
    float first;  ///< The place of output 0 among the inputs.
    float scale;
    int taps;
    int inputs;
  };

  static REELAY_TEAM_FUNCTION Mapping mapping_of(const Axis& axis, float centre, float size, int inputs) {
    const float length = size * axis.widest * axis.pixels_in;
    const float scale = least(length / axis.pixels_out, static_cast<float>(steepest_shrink));
    const float first =
        (centre * axis.pixels_in - length / 2 + (axis.offset + 0.5F) * scale - 0.5F - axis.offset) /
        axis.step;
    return {first, scale, least(-rounded_down(-4 * most(scale, 1.0F)), inputs), inputs};
  }

  static constexpr float catmull_rom(float x) {
    return x < 1 ? (1.5F * x - 2.5F) * x * x + 1 : x < 2 ? ((2.5F - 0.5F * x) * x - 4) * x + 2 : 0;
  }

  /// A window stays within the plane, and what it loses there goes to its other taps.
  static REELAY_TEAM_FUNCTION void weigh(const Mapping& map, int output, int slot, auto& windows) {
    const float stretch = most(map.scale, 1.0F);
    const float centre =
        limited(map.first + static_cast<float>(output) * map.scale, 0.0F, static_cast<float>(map.inputs - 1));
    const int first = limited(rounded_down(centre - 2 * stretch) + 1, 0, map.inputs - map.taps);
    windows.first[slot] = first;
    float total = 0;
    for (int tap = 0; tap < map.taps; ++tap)
      total += windows.weights[tap][slot] =
          catmull_rom(distance(static_cast<float>(first + tap), centre) / stretch);
    for (int tap = 0; tap < map.taps; ++tap) windows.weights[tap][slot] /= total;
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    const Box own = part_of(views.output.size, part, team.index);
    const Shot shot = record_in<Camera>(views.inputs[1])->shown;
    const Mapping sideways = mapping_of(across, shot.x, shot.size, views.inputs[0].size.width);
    const Mapping downwards = mapping_of(down, shot.y, shot.size, views.inputs[0].size.height);
    team.for_each(own.width(), [&](int x) { weigh(sideways, own.left + x, x, shared.across); });
    team.for_each(own.height(), [&](int y) { weigh(downwards, own.top + y, y, shared.down); });
    const int left = shared.across.first[0];
    const Box rows{0, 0, shared.across.first[own.width() - 1] + sideways.taps - left, own.height()};
    with_codes(
        [&](auto to, auto from) {
          team.for_each(rows, [&](int x, int y) { shared.rows[y][x] = 0; });
          // A tap at a time, which a CPU can do in vectors.
          for (int tap = 0; tap < downwards.taps; ++tap) {
            team.for_each(rows, [&](int x, int y) {
              shared.rows[y][x] += shared.down.weights[tap][y] *
                                   static_cast<float>(from.at(left + x, shared.down.first[y] + tap));
            });
          }
          team.for_each(Box{0, 0, own.width(), own.height()}, [&](int x, int y) {
            const float* window = &shared.rows[y][shared.across.first[x] - left];
            float sum = 0.5F;
            for (int tap = 0; tap < sideways.taps; ++tap) sum += shared.across.weights[tap][x] * window[tap];
            to.put(own.left + x, own.top + y, limited(static_cast<int>(sum), 0, max_code));
          });
        },
        views.output, views.inputs[0]);
  }

  Axis across;
  Axis down;
  int max_code = 0;
};

}  // namespace reelay::routines
