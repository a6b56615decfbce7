#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "pipeline/plan.hpp"

namespace reelay {

/// The memory that one run of a plan works on, all on the host or all on the device.
struct PlanMemory {
  FrameView input;
  std::span<const FrameView> outputs;
  std::byte* scratch = nullptr;
};

/// A job with the addresses of one run.
struct BoundJob {
  static constexpr int max_inputs = 3;

  const Job* job = nullptr;
  std::array<PlaneView, max_inputs> inputs;  ///< In the order of `inputs_of`.
  PlaneView output;
  int output_max_code = 0;
};

/// The plan must outlive the result.
BoundJob bind_job(const Plan& plan, const PlanMemory& memory, const Job& job);

}  // namespace reelay
