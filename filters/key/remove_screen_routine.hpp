#pragma once

#include <string_view>

#include "filters/key/screen.hpp"

namespace reelay::routines {

/// One plane with the screen taken out. Its inputs are three planes on the chroma's grid, the result of
/// `SpreadScreen`, the plane itself, and perhaps what goes behind it.
///
/// A pixel's excess, as a share of the screen's there, is how much of the screen it shows. That much of the
/// screen's colour is subtracted, so that an edge keeps neither its hue nor its light.
struct RemoveScreen {
  static constexpr std::string_view name = "remove_screen";
  static constexpr int members = 128;
  static constexpr Size part{128, screen_cell / 2};  ///< It lies in one row of cells, on any grid.
  enum Input : std::uint8_t { spots = 3, own, behind };

  using Row = std::array<float, part.width>;

  /// Something that changes evenly from the top of a row of cells to its bottom.
  struct Ramp {
    constexpr float at(int x, float down) const { return top[x] + rise[x] * down; }
    constexpr void set(int x, float upper, float lower) {
      top[x] = upper;
      rise[x] = lower - upper;
    }

    Row top;
    Row rise;
  };

  struct Shared {
    std::array<std::array<float, part.width / 2 + 2>, part.height + 2> coarse;  ///< The excess, with a rim.
    std::array<Row, part.height + 2> excess;  ///< Those rows on the plane's grid.
    Ramp screen_code;                         ///< Less its spill.
    Ramp per_screen_excess;
  };

  /// In quarters of a sample of `coarse`.
  static constexpr int coarse_place(int sample, int shift, int siting) {
    return 4 + ((4 * sample) >> shift) - siting;
  }

  /// Gives the part of `coarse` that lies in the picture.
  REELAY_TEAM_FUNCTION Box find_excess(const RoutineViews& views, auto& team, Shared& shared,
                                       const Box& box) const {
    const Size size = views.inputs[1].size;
    const Point corner{(box.left >> shift.x) - 1, (box.top >> shift.y) - 1};
    const Box needed{1 - shift.x, 1 - shift.y, (part.width >> shift.x) + 1 + shift.x,
                     (part.height >> shift.y) + 1 + shift.y};
    const Box inside = Box{0, 0, size.width, size.height}.moved({-corner.x, -corner.y}).shared_with(needed);
    with_dense_codes(
        [&](auto first, auto second, auto third) {
          const auto excess_at = [=, rule = hue](int x, int y) {
            const auto code = [&](auto of) { return static_cast<float>(of.at(corner.x + x, corner.y + y)); };
            return rule.excess({code(first), code(second), code(third)});
          };
          if (shift.x == 0) {
            team.for_each(inside, [=, &shared](int x, int y) { shared.excess[y][x - 1] = excess_at(x, y); });
          } else {
            team.for_each(inside, [=, &shared](int x, int y) { shared.coarse[y][x] = excess_at(x, y); });
          }
        },
        views.inputs[0], views.inputs[1], views.inputs[2]);
    if (shift.x == 0) return inside;
    team.for_each(inside.height(), [&](int row) {
      auto& line = shared.coarse[inside.top + row];
      line[0] = line[inside.left];
      line[(box.width() + 1) / 2 + 1] = line[inside.right - 1];
    });
    const int left = coarse_place(0, 1, siting.x);
    const float even = static_cast<float>(left & 3) / 4;
    const float odd = static_cast<float>((left + 2) & 3) / 4;
    team.for_each(Box{0, inside.top, (box.width() + 1) / 2, inside.bottom}, [=, &shared](int x, int y) {
      const float* before_even = &shared.coarse[y][x + (left >> 2)];
      const float* before_odd = &shared.coarse[y][x + ((left + 2) >> 2)];
      shared.excess[y][2 * x] = between(before_even[0], before_even[1], even);
      shared.excess[y][2 * x + 1] = between(before_odd[0], before_odd[1], odd);
    });
    return inside;
  }

  REELAY_TEAM_FUNCTION void find_screen(const PlaneView& corners, auto& team, Shared& shared,
                                        const Box& box) const {
    const int row = box.top >> cell_shift.y;
    const int cell = 1 << cell_shift.x;
    team.for_each(box.width(), [&](int x) {
      const int column = (box.left + x) >> cell_shift.x;
      const float across = static_cast<float>((box.left + x) & (cell - 1)) * (1 / static_cast<float>(cell));
      const auto in_row = [&](int y, int member) {
        return between(float_at(corners, 4 * column + member, y),
                       float_at(corners, 4 * column + 4 + member, y), across);
      };
      const float upper = in_row(row, 3);
      const float lower = in_row(row + 1, 3);
      shared.screen_code.set(x, in_row(row, component % 3) - spill * upper,
                             in_row(row + 1, component % 3) - spill * lower);
      shared.per_screen_excess.set(x, 1 / upper, 1 / lower);
    });
  }

  constexpr float keyed(float code, float ground, float excess, float screen_code,
                        float per_screen_excess) const {
    const float share = excess * per_screen_excess;
    const float clear = limited((share - opaque_until) * steepness, 0.0F, 1.0F);
    const float mixed_in = least(least(clear, share), most_unmixed);
    const float own_code = (code - (screen_code * mixed_in + spill * excess)) / (1 - mixed_in);
    return between(limited(own_code, 0.0F, max_code), ground, clear < least_blended ? 0 : clear);
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    const Box box = part_of(views.output.size, part, team.index);
    find_screen(views.inputs[spots], team, shared, box);
    const Box rows = find_excess(views, team, shared, box);
    const int cell = 1 << cell_shift.y;
    const float per_row = 1 / static_cast<float>(cell);
    const auto remove = [&](auto to, auto code_at, auto ground_at) {
      team.for_each_row(Box{0, box.top, box.width(), box.bottom}, [&](int y) {
        const float down = static_cast<float>(y & (cell - 1)) * per_row;
        const int place = coarse_place(y - box.top, shift.y, siting.y);
        const float* above = shared.excess[most(place >> 2, rows.top)].data();
        const float* below = shared.excess[least((place >> 2) + 1, rows.bottom - 1)].data();
        const float lower = static_cast<float>(place & 3) / 4;
        return [=, *this, &shared](int column) {
          const int x = box.left + column;
          const float code =
              keyed(code_at(x, y), ground_at(x, y), most(between(above[column], below[column], lower), 0.0F),
                    shared.screen_code.at(column, down), shared.per_screen_excess.at(column, down));
          to.put(x, y, rounded_code(code));
        };
      });
    };
    const auto all = [](float code) { return [=](int, int) { return code; }; };
    const auto each = [](auto codes) {
      return [=](int x, int y) { return static_cast<float>(codes.at(x, y)); };
    };
    with_dense_codes(
        [&](auto to, auto plane, auto under) {
          if (views.inputs[own].data == nullptr) {
            remove(to, all(max_code), all(fill));
          } else if (views.inputs[behind].data == nullptr) {
            remove(to, each(plane), all(fill));
          } else {
            remove(to, each(plane), each(under));
          }
        },
        views.output, views.inputs[own], views.inputs[behind]);
  }

  ScreenHue hue;
  int component = 0;  ///< 3 for alpha, whose plane may be missing.
  Point cell_shift;   ///< A cell's sides on the plane's grid, as powers of 2.
  Point shift;        ///< 1 where that grid is twice as fine as the chroma's.
  Point siting;       ///< There, as `Siting` values.
  float max_code = 0;
  float fill = 0;          ///< In place of a plane behind it.
  float opaque_until = 0;  ///< A share of the screen.
  float steepness = 0;
  float spill = 0;          ///< Codes to subtract for a whole excess that is left.
  float most_unmixed = 0;   ///< The largest share of the screen that is subtracted; none from alpha.
  float least_blended = 0;  ///< 1 where alpha does the blending, so that a colour either stays or goes.
};

}  // namespace reelay::routines
