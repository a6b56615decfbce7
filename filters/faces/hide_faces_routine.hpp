#pragma once

#include <string_view>

#include "filters/faces/face_cover.hpp"

namespace reelay::routines {

/// A plane with its faces painted over. Its inputs are that plane, a `FaceList`, and unless the paint is a
/// colour the result of `MosaicCells`.
struct HideFaces {
  static constexpr std::string_view name = "hide_faces";
  static constexpr int members = 256;
  static constexpr Size part{256, 16};
  static constexpr int side = FaceCover::cells_a_side;
  enum class Paint : std::uint8_t { color, mosaic, blur };

  struct Shared {
    std::array<int, FaceList::capacity> near;  ///< The faces that reach into the team's part.
  };

  REELAY_TEAM_FUNCTION int paint_at(const PlaneView& cells, int face, const Box& box, int x, int y) const {
    if (paint == Paint::color) return color;
    const auto cell = [&](int column, int row) {
      return float_at(cells, limited(row, 0, side - 1) * side + limited(column, 0, side - 1), face);
    };
    const float across = (static_cast<float>(x - box.left) + 0.5F) * (side / static_cast<float>(box.width()));
    const float down = (static_cast<float>(y - box.top) + 0.5F) * (side / static_cast<float>(box.height()));
    if (paint == Paint::mosaic) return rounded(cell(static_cast<int>(across), static_cast<int>(down)));
    const int column = rounded_down(across - 0.5F);
    const int row = rounded_down(down - 0.5F);
    const float rightwards = eased(across - 0.5F - static_cast<float>(column));
    return rounded(between(between(cell(column, row), cell(column + 1, row), rightwards),
                           between(cell(column, row + 1), cell(column + 1, row + 1), rightwards),
                           eased(down - 0.5F - static_cast<float>(row))));
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    const Box own = part_of(views.output.size, part, team.index);
    const FaceList& list = *record_in<FaceList>(views.inputs[1]);
    const int count = team.select(
        list.count, [&](int i) { return !cover.box_of(list.faces[i]).shared_with(own).empty(); },
        [&](int i, int rank) { shared.near[rank] = i; });
    with_codes(
        [&](auto to, auto from) {
          team.for_each(own, [=](int x, int y) { to.put(x, y, from.at(x, y)); });
          // Those that are seen come first in the list, and so lie on top.
          for (int i = count - 1; i >= 0; --i) {
            const int face = shared.near[i];
            const Box box = cover.box_of(list.faces[face]);
            team.for_each(box.shared_with(own),
                          [&](int x, int y) { to.put(x, y, paint_at(views.inputs[2], face, box, x, y)); });
          }
        },
        views.output, views.inputs[0]);
  }

  FaceCover cover;
  Paint paint = Paint::color;
  int color = 0;  ///< A code.
};

}  // namespace reelay::routines
