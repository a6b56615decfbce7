#pragma once

#include <climits>
#include <cstdint>

#include "filters/core/picture/geometry.hpp"

// NOLINTBEGIN(*-avoid-c-arrays)
namespace reelay::cuda {

/// Numbers the tiles of a launch's jobs, one job after another. Each tile is a block.
struct TileGrid {
  static constexpr int max_jobs = 4;

  struct Place {
    int job = 0;
    Point tile;
  };

  constexpr void add(Size plane, Size tile) {
    const int across = ceil_div(plane.width, tile.width);
    first_blocks[jobs] = blocks;
    rows[jobs++] = {across, ceil_div(1U << 31, static_cast<unsigned>(across))};
    blocks += across * ceil_div(plane.height, tile.height);
  }

  /// For a job without tiles.
  constexpr void skip() { first_blocks[jobs++] = blocks; }

  constexpr Place place_of(int block) const {
    int job = 0;
    for (int later = 1; later < max_jobs; ++later) job += block >= first_blocks[later] ? 1 : 0;
    const int number = block - first_blocks[job];
    const auto row = static_cast<int>(std::uint64_t{2U * number} * rows[job].per_tile >> 32);
    return {job, {number - row * rows[job].tiles, row}};
  }

  int jobs = 0;
  int blocks = 0;
  int first_blocks[max_jobs]{INT_MAX, INT_MAX, INT_MAX, INT_MAX};
  struct alignas(8) {
    int tiles;
    unsigned per_tile;  ///< 2^31 over that, rounded up, which spares a division.
  } rows[max_jobs]{};
};

}  // namespace reelay::cuda
// NOLINTEND(*-avoid-c-arrays)
