#pragma once

#include <cstddef>
#include <vector>

#include "pipeline/cuda/kernel.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay::cuda {

/// How a job is cut into blocks, and how a block's shared memory is divided.
struct Tiling {
  TileJob layout;                ///< With sizes and places, but nothing of what is computed.
  std::vector<LinePass> passes;  ///< Likewise.
  std::size_t shared_bytes = 0;
};

/// `shared_memory` is that of a multiprocessor, in bytes.
Tiling choose_tiling(const Job& job, Size plane, std::size_t shared_memory);

}  // namespace reelay::cuda
