#pragma once

#include <string_view>

#include "filters/key/screen.hpp"

namespace reelay::routines {

/// One plane with the screen taken out, a cell for each team. Its inputs are three planes on the chroma's
/// grid, the result of `SpreadScreen`, the plane itself, and perhaps what goes behind it.
///
/// A pixel's excess, as a share of the screen's there, is how much of the screen it shows. That much of the
/// screen's colour is subtracted, so that an edge keeps neither its hue nor its light.
struct RemoveScreen {
  static constexpr std::string_view name = "remove_screen";
  static constexpr int members = 128;
  static constexpr int side = screen_cell + 2;
  enum Input : std::uint8_t { spots = 3, own, behind };

  struct Shared {
    std::array<std::array<float, side>, side> coarse;          ///< The excess on its own grid, with a rim.
    std::array<std::array<float, screen_cell>, side> widened;  ///< Its rows on the plane's grid.
    std::array<std::array<float, screen_cell>, screen_cell> codes;
    std::array<std::array<float, screen_cell>, screen_cell> ground;
  };

  /// In quarters of a sample of `coarse`.
  static constexpr int coarse_place(int sample, int shift, int siting) {
    return 4 + ((4 * sample) >> shift) - siting;
  }

  REELAY_TEAM_FUNCTION void load(const RoutineViews& views, auto& team, Shared& shared,
                                 const Box& box) const {
    const Size coarse = views.inputs[1].size;
    const Point corner{(box.left >> shift.x) - 1, (box.top >> shift.y) - 1};
    const Box rimmed{0, 0, (part.width >> shift.x) + 2, (part.height >> shift.y) + 2};
    const Box inside =
        Box{0, 0, coarse.width, coarse.height}.moved({-corner.x, -corner.y}).shared_with(rimmed);
    const Box local{0, 0, box.width(), box.height()};
    const ScreenHue rule = hue;
    with_codes(
        [&](auto first, auto second, auto third, auto plane, auto under) {
          team.for_each(inside, [=, &shared](int x, int y) {
            const auto code = [&](auto of) { return static_cast<float>(of.at(corner.x + x, corner.y + y)); };
            shared.coarse[y][x] = rule.excess({code(first), code(second), code(third)});
          });
          const auto fetch = [&](auto& to, auto from, bool is_there, float otherwise) {
            if (is_there) {
              team.for_each(local, [=, &to](int x, int y) {
                to[y][x] = static_cast<float>(from.at(box.left + x, box.top + y));
              });
            } else {
              team.for_each(local, [=, &to](int x, int y) { to[y][x] = otherwise; });
            }
          };
          fetch(shared.codes, plane, views.inputs[own].data != nullptr, max_code);
          fetch(shared.ground, under, views.inputs[behind].data != nullptr, fill);
        },
        views.inputs[0], views.inputs[1], views.inputs[2], views.inputs[own], views.inputs[behind]);
    if (shift.x == 0) {
      team.for_each(Box{0, inside.top, local.right, inside.bottom},
                    [&](int x, int y) { shared.widened[y][x] = shared.coarse[y][x + 1]; });
      return;
    }
    team.for_each(Box{0, inside.top, local.right, inside.bottom}, [&](int x, int y) {
      const int place = coarse_place(x, 1, siting.x);
      shared.widened[y][x] = between(shared.coarse[y][most(place >> 2, inside.left)],
                                     shared.coarse[y][least((place >> 2) + 1, inside.right - 1)],
                                     static_cast<float>(place & 3) / 4);
    });
  }

  constexpr float keyed(float code, float ground, float excess, float screen_code,
                        float screen_excess) const {
    const float share = most(excess, 0.0F) / screen_excess;
    const float clear = limited((share - opaque_until) * steepness, 0.0F, 1.0F);
    const float mixed_in = least(least(clear, share), 0.8F);
    const float own_code =
        (code - (screen_code * mixed_in + spill * screen_excess * (share - mixed_in))) / (1 - mixed_in);
    const float kept = limited(component < 3 ? own_code : code, 0.0F, max_code);
    return between(kept, ground, cuts && clear < 1 ? 0 : clear);
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    const Box box = part_of(views.output.size, part, team.index);
    load(views, team, shared, box);
    std::array<float, 4> codes{};
    std::array<float, 4> excesses{};
    for (int i = 0; i < 4; ++i) {
      const ScreenSpot& spot = spot_at(views.inputs[spots], team.index.x + i % 2, team.index.y + i / 2);
      codes[i] = spot.color[component % 3];
      excesses[i] = spot.weight;
    }
    const int first_row = box.top == 0 ? 1 : 0;
    const int last_row = views.inputs[1].size.height - (box.top >> shift.y);
    const float per_column = 1 / static_cast<float>(part.width);
    const float per_row = 1 / static_cast<float>(part.height);
    const Box local{0, 0, box.width(), box.height()};
    team.for_each(local, [=, *this, &shared](int x, int y) {
      const auto across_cell = [&](const std::array<float, 4>& at) {
        const float down = static_cast<float>(y) * per_row;
        return between(between(at[0], at[2], down), between(at[1], at[3], down),
                       static_cast<float>(x) * per_column);
      };
      const int place = coarse_place(y, shift.y, siting.y);
      const float excess =
          between(shared.widened[most(place >> 2, first_row)][x],
                  shared.widened[least((place >> 2) + 1, last_row)][x], static_cast<float>(place & 3) / 4);
      shared.codes[y][x] =
          keyed(shared.codes[y][x], shared.ground[y][x], excess, across_cell(codes), across_cell(excesses));
    });
    with_codes(
        [&](auto to) {
          team.for_each(local, [=, &shared](int x, int y) {
            to.put(box.left + x, box.top + y, static_cast<int>(shared.codes[y][x] + 0.5F));
          });
        },
        views.output);
  }

  ScreenHue hue;
  int component = 0;  ///< 3 for alpha, whose plane may be missing.
  Size part;          ///< A cell, on the plane's grid.
  Point shift;        ///< 1 where that is twice as fine as the chroma's.
  Point siting;       ///< There, as `Siting` values.
  float max_code = 0;
  float fill = 0;          ///< In place of a plane behind it.
  float opaque_until = 0;  ///< A share of the screen.
  float steepness = 0;
  float spill = 0;    ///< Codes to subtract for a whole excess that is left.
  bool cuts = false;  ///< As in `MatteSettings`.
};

}  // namespace reelay::routines
