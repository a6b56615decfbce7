#pragma once

#include <string_view>

#include "filters/faces/face_cover.hpp"

namespace reelay::routines {

/// The mean of each cell of each face's mosaic, in a row for the face. Its inputs are a plane and a
/// `FaceList`.
struct MosaicCells {
  static constexpr std::string_view name = "mosaic_cells";
  static constexpr int members = 128;
  static constexpr int teams = 16;
  static constexpr int side = FaceCover::cells_a_side;
  static constexpr int cells = side * side;
  static constexpr int samples_a_side = 8;  ///< In a cell.

  struct Shared {
    std::array<std::array<int, samples_a_side>, cells> row_sums;
  };

  static constexpr int sample_place(int first, int length, int cell, int sample, int limit) {
    return limited(first + length * (2 * (cell * samples_a_side + sample) + 1) / (2 * side * samples_a_side),
                   0, limit - 1);
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    const Size plane = views.inputs[0].size;
    const FaceList& list = *record_in<FaceList>(views.inputs[1]);
    for (int face = team.index.y; face < list.count; face += teams) {
      const Box box = cover.box_of(list.faces[face]);
      team.for_each(cells * samples_a_side, [&](int i) {
        const int cell = i / samples_a_side;
        const int y = sample_place(box.top, box.height(), cell / side, i % samples_a_side, plane.height);
        int sum = 0;
        with_codes(
            [&](auto codes) {
              for (int k = 0; k < samples_a_side; ++k)
                sum += codes.at(sample_place(box.left, box.width(), cell % side, k, plane.width), y);
            },
            views.inputs[0]);
        shared.row_sums[cell][i % samples_a_side] = sum;
      });
      team.for_each(cells, [&](int cell) {
        int sum = 0;
        for (const int row : shared.row_sums[cell]) sum += row;
        float_at(views.output, cell, face) = static_cast<float>(sum) / (samples_a_side * samples_a_side);
      });
    }
  }

  FaceCover cover;
};

}  // namespace reelay::routines
