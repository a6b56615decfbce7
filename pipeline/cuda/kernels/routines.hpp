#pragma once

#include <array>
#include <string_view>

#include "filters/core/passes/body.hpp"
#include "filters/core/passes/routine.hpp"
#include "pipeline/cuda/kernels/kernel.hpp"

// What the host tells the kernel of a filter's routine.
namespace reelay::cuda {

struct RoutineCall {
  RoutineViews views;
  Size teams;
  PackedSettings settings;
};

/// The kernel's one parameter. The grid has a layer for each call, with as many blocks as any has teams.
struct RoutineLaunch {
  std::array<RoutineCall, TileGrid::max_jobs> calls;
};

struct RoutineKernel {
  const void* function = nullptr;
  int threads = 0;
};

RoutineKernel routine_kernel(std::string_view routine);

}  // namespace reelay::cuda
