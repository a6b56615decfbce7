#pragma once

#include <string_view>

#include "filters/core/passes/routine.hpp"

namespace reelay::routines {

/// How well a frame's first field fits each of three second fields, in one part of the picture.
struct CombMeasures {
  static constexpr int partners = 3;  ///< Of the frame before, its own, and of the frame after.
  static constexpr int teeth_shift = 20;

  /// For each partner the roughness, with the number of teeth above `teeth_shift`. Last, the squared change
  /// of the first field since the frame before.
  std::array<int, partners + 1> sums;
  int place;  ///< Of the frame in its cycle of five, or negative if it is to stay as it is.
};

/// `CombMeasures` for each team, from every fourth row. Its inputs are one plane of three frames in a row,
/// and its value is the frame's place.
struct MeasureCombs {
  static constexpr std::string_view name = "measure_combs";
  static constexpr int members = 256;
  static constexpr int rows = 8;
  static constexpr Size part{128, 4 * rows};
  static constexpr int kinds = CombMeasures::partners + 1;

  struct Shared {
    std::array<std::array<int, part.width + 1>, std::size_t{kinds} * rows>
        samples;  ///< The last has a row's sum.
  };

  /// Five rows are a tooth if their two fields lie further apart than either is uneven, which noise hardly
  /// is.
  static constexpr int measure(int far_above, int above, int middle, int below, int far_below) {
    constexpr int tooth = 8;
    const int low = least(least(far_above, middle), far_below);
    const int high = most(most(far_above, middle), far_below);
    const int gap = most(low - most(above, below), least(above, below) - high);
    const int unevenness = most(high - low, most(above - below, below - above));
    const int bend = 2 * middle - above - below;
    return most(bend, -bend) + (gap > tooth + unevenness ? 1 << CombMeasures::teeth_shift : 0);
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    const Size size = views.inputs[1].size;
    const Box own = part_of(size, part, team.index);
    const int top = own.top + 3 - first_parity;
    const Box measured{0, 0, own.width(), limited((size.height - top + 1) / 4, 0, rows)};
    with_dense_codes(
        [&](auto before, auto current, auto after) {
          team.for_each(measured, [=, *this, &shared](int column, int row) {
            const int x = own.left + column;
            const int y = top + 4 * row;
            const int above = current.at(x, y - 1) >> extra_bits;
            const int below = current.at(x, y + 1) >> extra_bits;
            const auto with = [&](auto partner) {
              return measure(partner.at(x, y - 2) >> extra_bits, above, partner.at(x, y) >> extra_bits, below,
                             partner.at(x, y + 2) >> extra_bits);
            };
            const int change = above - (before.at(x, y - 1) >> extra_bits);
            const std::array<int, kinds> all{with(before), with(current), with(after), change * change};
            for (int kind = 0; kind < kinds; ++kind) shared.samples[kind * rows + row][column] = all[kind];
          });
        },
        views.inputs[0], views.inputs[1], views.inputs[2]);
    team.for_each(kinds * rows, [&](int line) {
      int sum = 0;
      for (int column = 0; column < (line % rows < measured.bottom ? measured.right : 0); ++column)
        sum += shared.samples[line][column];
      shared.samples[line][part.width] = sum;
    });
    team.for_each(kinds, [&](int kind) {
      int sum = 0;
      for (int row = 0; row < rows; ++row) sum += shared.samples[kind * rows + row][part.width];
      CombMeasures& measures =
          record_in<CombMeasures>(views.output)[team.index.y * teams_for(size, part).width + team.index.x];
      constexpr int all_new = 1 << 30;
      measures.sums[kind] = kind == CombMeasures::partners && views.position.before == 0 ? all_new : sum;
      if (kind == 0) measures.place = rounded(views.value);
    });
  }

  int first_parity = 0;
  int extra_bits = 0;  ///< Beyond 8.
};

}  // namespace reelay::routines
