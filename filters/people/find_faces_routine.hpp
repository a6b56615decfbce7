#pragma once

#include <array>
#include <cmath>
#include <string_view>

#include "filters/people/face_list.hpp"

namespace reelay::routines {

/// Makes a `FaceList` of the face detector's results.
///
/// Every cell of its grids proposes a box. One is kept unless a better one overlaps it. That is first tried
/// among a cell's neighbours, which leaves few to compare with each other.
struct FindFaces {
  static constexpr std::string_view name = "find_faces";
  static constexpr int members = 1024;
  static constexpr int most_proposals = 3 * FaceList::capacity;
  /// A grid's channels, which lie below each other.
  enum Channel : std::uint8_t { is_face, is_object, offset_x, offset_y, log_width, log_height, channels };

  struct Grid {
    int input = 0;
    int top = 0;
    Size cells;
    float cell_width = 0;  ///< As a share of the picture's.
    float cell_height = 0;
  };

  struct Shared {
    std::array<Face, most_proposals> proposals;
  };

  /// Within 0.1% for the sizes that occur. The library's would differ between the back ends.
  static REELAY_TEAM_FUNCTION float exponential(float value) {
    const float part = limited(value, -8.0F, 8.0F) / 64;
    float power = 1 + part * (1 + part * (0.5F + part / 6));
    for (int i = 0; i < 6; ++i) power *= power;
    return power;
  }

  static REELAY_TEAM_FUNCTION float value_at(const RoutineViews& views, const Grid& grid, Channel channel,
                                             Point cell) {
    return float_at(views.inputs[grid.input], cell.x, grid.top + channel * grid.cells.height + cell.y);
  }

  static REELAY_TEAM_FUNCTION float squared_score(const RoutineViews& views, const Grid& grid, Point cell) {
    return value_at(views, grid, is_face, cell) * value_at(views, grid, is_object, cell);
  }

  static REELAY_TEAM_FUNCTION Face proposal(const RoutineViews& views, const Grid& grid, Point cell) {
    return {(static_cast<float>(cell.x) + value_at(views, grid, offset_x, cell)) * grid.cell_width,
            (static_cast<float>(cell.y) + value_at(views, grid, offset_y, cell)) * grid.cell_height,
            exponential(value_at(views, grid, log_width, cell)) * grid.cell_width,
            exponential(value_at(views, grid, log_height, cell)) * grid.cell_height,
            std::sqrt(squared_score(views, grid, cell)),
            0};
  }

  REELAY_TEAM_FUNCTION bool stands_out(const RoutineViews& views, const Grid& grid, Point cell) const {
    const float own = squared_score(views, grid, cell);
    if (own < threshold * threshold) return false;
    const Face face = proposal(views, grid, cell);
    const Box around = Box{cell.x - 1, cell.y - 1, cell.x + 2, cell.y + 2}.within(grid.cells);
    for (int y = around.top; y < around.bottom; ++y) {
      for (int x = around.left; x < around.right; ++x) {
        if (squared_score(views, grid, {x, y}) > own &&
            overlap(face, proposal(views, grid, {x, y})) > same_face_overlap)
          return false;
      }
    }
    return true;
  }

  static REELAY_TEAM_FUNCTION bool is_best(const Shared& shared, int count, int index) {
    const Face& face = shared.proposals[index];
    for (int i = 0; i < count; ++i) {
      const Face& other = shared.proposals[i];
      const bool is_better = other.score > face.score || (other.score == face.score && i < index);
      if (is_better && overlap(face, other) > same_face_overlap) return false;
    }
    return true;
  }

  /// Calls `visit` with the grid and the place of a cell. They are numbered through all grids.
  REELAY_TEAM_FUNCTION auto with_cell(int index, auto visit) const {
    const Grid* grid = grids.data();
    for (; index >= grid->cells.area(); ++grid) index -= static_cast<int>(grid->cells.area());
    return visit(*grid, Point{index % grid->cells.width, index / grid->cells.width});
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    const int proposed = team.select(
        cells,
        [&](int i) {
          return with_cell(i, [&](const Grid& grid, Point cell) { return stands_out(views, grid, cell); });
        },
        [&](int i, int rank) {
          if (rank < most_proposals)
            shared.proposals[rank] =
                with_cell(i, [&](const Grid& grid, Point cell) { return proposal(views, grid, cell); });
        });
    FaceList& list = *record_in<FaceList>(views.output);
    int count = proposed;
    if (proposed <= most_proposals) {
      count = team.select(
          proposed, [&](int i) { return is_best(shared, proposed, i); },
          [&](int i, int rank) { list.put(rank, shared.proposals[i]); });
    }
    team.once([&] { list.close(count); });
  }

  std::array<Grid, 6> grids;
  int cells = 0;  ///< In all of them.
  float threshold = 0;
};

}  // namespace reelay::routines
