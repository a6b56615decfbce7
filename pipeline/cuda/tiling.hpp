#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/cuda/kernels/kernel.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay::cuda {

/// How a job is cut into blocks, and how a block's shared memory is divided.
struct Tiling {
  TileJob layout;                ///< With sizes and places, but nothing of what is computed.
  std::vector<LinePass> passes;  ///< Likewise.
  std::size_t shared_bytes = 0;
};

struct LaunchTiling {
  KernelVariant variant = KernelVariant::whole;
  /// None for a job whose output the blocks of the one before make.
  std::vector<std::optional<Tiling>> jobs;
};

/// `shared_memory` is that of a multiprocessor, in bytes.
LaunchTiling tile_launch(const Plan& plan, std::span<const Job> jobs, std::size_t shared_memory);

}  // namespace reelay::cuda
