#pragma once

#include <string_view>

#include "filters/core/passes/routine.hpp"

namespace reelay::routines {

/// Its inputs side by side on one plane, with one code around them.
struct JoinCells {
  static constexpr std::string_view name = "join_cells";
  static constexpr int members = 256;
  static constexpr Size part{256, 16};

  struct Shared {};

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    const Box own = part_of(views.output.size, part, team.index);
    with_dense_codes([&](auto to) { team.for_each(own, [=, *this](int x, int y) { to.put(x, y, fill); }); },
                     views.output);
    for (int i = 0; i < count; ++i) {
      const Point at = corners[i];
      const Size size = views.inputs[i].size;
      const Box box = Box{0, 0, size.width, size.height}.moved(at).shared_with(own);
      if (box.empty()) continue;
      with_dense_codes(
          [&](auto to, auto from) {
            team.for_each(box, [=](int x, int y) { to.put(x, y, from.at(x - at.x, y - at.y)); });
          },
          views.output, views.inputs[i]);
    }
  }

  std::array<Point, max_routine_inputs> corners;
  int count = 0;
  int fill = 0;
};

}  // namespace reelay::routines
