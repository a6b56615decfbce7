#pragma once

#include <string_view>

#include "filters/deinterlace/pick_film_routine.hpp"

namespace reelay::routines {

/// One plane of a `FilmFrame`. Its inputs are that plane in five frames, and the record.
struct WeaveFields {
  static constexpr std::string_view name = "weave_fields";
  static constexpr int members = 256;
  static constexpr int reach = 2;
  static constexpr Size part{256, 16};

  struct Shared {};

  /// An orphan's other rows are its frame's own where nothing moves, and else come from the rows around them.
  REELAY_TEAM_FUNCTION int made_up(auto before, auto own, auto after, int x, int y, int height) const {
    const auto row = [&](int dy) { return own.at(x, reflect(y + dy, height)); };
    const auto moves = [&](auto other) {
      const int above = reflect(y - 1, height);
      return 64 * distance(static_cast<float>(other.at(x, y)), static_cast<float>(row(0))) >
                 static_cast<float>(max_code) ||
             64 * distance(static_cast<float>(other.at(x, above)), static_cast<float>(row(-1))) >
                 static_cast<float>(max_code);
    };
    if (!moves(before) && !moves(after)) return row(0);
    return limited((9 * (row(-1) + row(1)) - row(-3) - row(3) + 8) / 16, 0, max_code);
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    const Box own = part_of(views.output.size, part, team.index);
    const FilmFrame film = *record_in<FilmFrame>(views.inputs[2 * reach + 1]);
    const int at = reach + film.frame;
    const int height = views.output.size.height;
    with_dense_codes(
        [&](auto to, auto first, auto second, auto before, auto after) {
          for (int field = 0; field < 2; ++field) {
            // Parts begin on even rows.
            const int top = own.top + (first_parity ^ field);
            const Box rows{own.left, 0, own.right, (own.bottom - top + 1) / 2};
            const auto from = field == 0 ? first : second;
            if (field == 1 && film.is_orphan) {
              team.for_each(rows, [&](int x, int row) {
                to.put(x, top + 2 * row, made_up(before, first, after, x, top + 2 * row, height));
              });
            } else {
              team.for_each(rows,
                            [=](int x, int row) { to.put(x, top + 2 * row, from.at(x, top + 2 * row)); });
            }
          }
        },
        views.output, views.inputs[at], views.inputs[at + film.partner], views.inputs[at - 1],
        views.inputs[at + 1]);
  }

  int first_parity = 0;
  int max_code = 0;
};

}  // namespace reelay::routines
