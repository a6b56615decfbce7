#pragma once

#include <span>
#include <vector>

#include "pipeline/cuda/command.hpp"
#include "pipeline/cuda/table_block.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay::cuda {

/// A kernel launch that lacks only a frame's addresses, and the jobs that say which.
struct PlannedLaunch {
  int stage = 0;
  std::span<const Job> jobs;
  Launch launch;
};

/// Puts the plan's weights into `tables`, in `stream`, and returns its launches in order. They refer to the
/// plan.
std::vector<PlannedLaunch> plan_launches(const Plan& plan, std::size_t shared_memory, TableBlock& tables,
                                         cudaStream_t stream);

}  // namespace reelay::cuda
