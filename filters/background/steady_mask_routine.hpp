#pragma once

#include <string_view>

#include "filters/background/judge_presence_routine.hpp"

namespace reelay::routines {

/// Averages the person mask over time where the picture is still, and follows it at once where that moves, so
/// that a hand leaves no trail. Its inputs are the mask, the thumbnail's green and the `Presence`. Its output
/// has the mask, and below it that green for the next frame.
struct SteadyMask {
  static constexpr std::string_view name = "steady_mask";
  static constexpr int members = 256;
  static constexpr Size part{64, 16};
  static constexpr int reach = 2;  ///< Of a movement, since the mask's edge is softer than the picture's.

  template <int Width>
  using Rows = std::array<std::array<float, Width>, part.height + 2 * reach>;

  /// From `reach` above and left of the team's part on.
  struct Shared {
    Rows<part.width + 2 * reach> mask;
    Rows<part.width + 2 * reach> change;
    Rows<part.width> mask_in_row;
    Rows<part.width> change_in_row;
  };

  /// The mask's own edge is about a pixel wide, which leaves the picture's colours no room to move it.
  static constexpr float softened(float before, float own, float after) {
    return 0.25F * (before + after) + 0.5F * own;
  }

  static REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) {
    const PlaneView& green = views.inputs[1];
    const Size size = green.size;
    const Box own = part_of(size, part, team.index);
    const bool is_first = views.earlier.data == nullptr;
    const float shown = record_in<Presence>(views.inputs[2])->anybody ? 1 : 0;
    team.for_each(Box{0, 0, own.width() + 2 * reach, own.height() + 2 * reach}, [&](int column, int row) {
      const int x = limited(own.left + column - reach, 0, size.width - 1);
      const int y = limited(own.top + row - reach, 0, size.height - 1);
      shared.mask[row][column] = float_at(views.inputs[0], x, y) * shown;
      shared.change[row][column] =
          is_first ? 0 : distance(float_at(green, x, y), float_at(views.earlier, x, size.height + y));
    });
    team.for_each(Box{0, 0, own.width(), own.height() + 2 * reach}, [&](int column, int row) {
      float largest = 0;
      for (int i = 0; i <= 2 * reach; ++i) largest = most(largest, shared.change[row][column + i]);
      shared.change_in_row[row][column] = largest;
      const float* mask = &shared.mask[row][column + reach];
      shared.mask_in_row[row][column] = softened(mask[-1], mask[0], mask[1]);
    });
    constexpr float lag = 0.1F;  // Seconds.
    constexpr float noise = 0.03F;
    constexpr float movement = 0.2F;
    const float when_still = views.elapsed / (views.elapsed + lag);
    team.for_each(own, [&](int x, int y) {
      const auto at = [&](const auto& rows, int dy) { return rows[y - own.top + reach + dy][x - own.left]; };
      float mask = softened(at(shared.mask_in_row, -1), at(shared.mask_in_row, 0), at(shared.mask_in_row, 1));
      float change = 0;
      for (int dy = -reach; dy <= reach; ++dy) change = most(change, at(shared.change_in_row, dy));
      const float share = between(when_still, 1, limited((change - noise) * (1 / movement), 0.0F, 1.0F));
      if (!is_first) mask = between(float_at(views.earlier, x, y), mask, share);
      float_at(views.output, x, y) = mask < 1e-3F ? 0 : mask;  // Subnormal numbers would slow a CPU down.
      float_at(views.output, x, size.height + y) = float_at(green, x, y);
    });
  }
};

}  // namespace reelay::routines
