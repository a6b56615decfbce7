#pragma once

#include <cstddef>

#include "pipeline/plan/plan.hpp"

namespace reelay::cuda {

/// How a job is cut into blocks, and how a block's shared memory is divided.
struct Tiling {
  Size tile;
  int chunk = 0;          ///< Input columns that a resample takes at once.
  int rounds = 1;         ///< Chunks in a tile's input.
  int second_buffer = 0;  ///< In floats.
  std::size_t shared_bytes = 0;
};

/// `shared_limit` is the most bytes that the GPU gives a block.
Tiling choose_tiling(const Job& job, Size plane, std::size_t shared_limit);

}  // namespace reelay::cuda
