#pragma once

#include <string_view>

#include "filters/key/screen.hpp"

namespace reelay::routines {

/// The screen's colour at each corner, also where something stands before it: the nearest sums count most.
struct SpreadScreen {
  static constexpr std::string_view name = "spread_screen";
  static constexpr int members = 32;
  static constexpr Size part{32, 1};
  static constexpr int reach = 2;

  struct Shared {};

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    const Size corners{views.output.size.width / 4, views.output.size.height};
    team.for_each(part_of(corners, part, team.index), [&](int column, int row) {
      constexpr float faint = 1e-4F;
      ScreenSpot sum{{usual[0] * faint, usual[1] * faint, usual[2] * faint}, faint};
      for (int dy = -reach; dy <= reach; ++dy) {
        for (int dx = -reach; dx <= reach; ++dx) {
          const ScreenSpot other = spot_at(views.inputs[0], limited(column + dx, 0, corners.width - 1),
                                           limited(row + dy, 0, corners.height - 1));
          const auto far = static_cast<float>(1 + 3 * (dx * dx + dy * dy));
          const float share = 1 / (far * far);
          for (int c = 0; c < 3; ++c) sum.color[c] += other.color[c] * share;
          sum.weight += other.weight * share;
        }
      }
      for (int c = 0; c < 3; ++c) sum.color[c] /= sum.weight;
      constexpr float above_noise = 0.03F;
      spot_at(views.output, column, row) = {sum.color, most(hue.excess(sum.color), above_noise)};
    });
  }

  ScreenHue hue;
  Codes3 usual{};  ///< For where no screen is near.
};

}  // namespace reelay::routines
