#pragma once

#include <string_view>

#include "filters/background/edge_rules_routine.hpp"

namespace reelay::routines {

/// The person's alpha at the picture's size: the mask, enlarged, with its edge moved to the picture's own.
/// Its inputs are the mask, its `EdgeRules` and the picture's three components.
struct DrawMatte {
  static constexpr std::string_view name = "draw_matte";
  static constexpr int members = 256;
  static constexpr Size part{64, 32};

  /// Where a pixel lies between two of the mask's.
  struct Place {
    int first;
    int second;
    float share;
  };

  struct Shared {
    std::array<Place, part.width> columns;
    std::array<Place, part.height> rows;
  };

  static constexpr Place place_of(int pixel, float scale, int size) {
    const float at =
        limited((static_cast<float>(pixel) + 0.5F) * scale - 0.5F, 0.0F, static_cast<float>(size - 1));
    const auto first = static_cast<int>(at);
    return {first, least(first + 1, size - 1), at - static_cast<float>(first)};
  }

  static REELAY_TEAM_FUNCTION float interpolated(const Place& column, const Place& row, auto value_at) {
    return between(
        between(value_at(column.first, row.first), value_at(column.second, row.first), column.share),
        between(value_at(column.first, row.second), value_at(column.second, row.second), column.share),
        row.share);
  }

  /// A vote counts most where the mask is least sure. The edge lies a little inside the mask's, which takes
  /// in a fringe of the room.
  static constexpr float alpha_of(float mask, float vote) {
    const float certainty = (mask - surely_room) * (1 / (surely_person - surely_room));
    const float moved = certainty + limited(vote - 0.15F, -1.1F, 0.9F) * 2 * certainty * (1 - certainty);
    return eased((moved - 0.22F) * (1 / 0.7F));
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    const PlaneView& mask = views.inputs[0];
    const Box own = part_of(views.output.size, part, team.index);
    const Box under{place_of(own.left, across, mask.size.width).first,
                    place_of(own.top, down, mask.size.height).first,
                    place_of(own.right - 1, across, mask.size.width).second + 1,
                    place_of(own.bottom - 1, down, mask.size.height).second + 1};
    const Holds contents = contents_of(mask, under, team);
    with_codes(
        [&](auto to, auto first, auto second, auto third) {
          if (contents != Holds::both) {
            team.for_each(own, [=, code = contents == Holds::person ? max_code : 0](int x, int y) {
              to.put(x, y, code);
            });
            return;
          }
          team.for_each(own.width(),
                        [&](int i) { shared.columns[i] = place_of(own.left + i, across, mask.size.width); });
          team.for_each(own.height(),
                        [&](int i) { shared.rows[i] = place_of(own.top + i, down, mask.size.height); });
          team.for_each(own, [&](int x, int y) {
            const Place& column = shared.columns[x - own.left];
            const Place& row = shared.rows[y - own.top];
            const float value = interpolated(column, row, [&](int i, int k) { return float_at(mask, i, k); });
            if (value <= surely_room || value >= surely_person)
              return to.put(x, y, value > surely_room ? max_code : 0);
            const Point sample{x >> chroma_shift.x, y >> chroma_shift.y};
            const std::array color{static_cast<float>(first.at(x, y)),
                                   static_cast<float>(second.at(sample.x, sample.y)),
                                   static_cast<float>(third.at(sample.x, sample.y))};
            const float vote = interpolated(column, row, [&](int i, int k) {
              return reinterpret_cast<const EdgeRule&>(float_at(views.inputs[1], 4 * i, k))
                  .vote(color[0], color[1], color[2]);
            });
            to.put(x, y, rounded(alpha_of(value, vote) * static_cast<float>(max_code)));
          });
        },
        views.output, views.inputs[2], views.inputs[3], views.inputs[4]);
  }

  float across = 1;  ///< Pixels of the mask to one of the picture.
  float down = 1;
  Point chroma_shift;
  int max_code = 0;
};

}  // namespace reelay::routines
