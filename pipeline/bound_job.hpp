#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "pipeline/plan/plan.hpp"

namespace reelay {

struct PlanInput {
  FrameView view;
  FramePosition position;
  double seconds = 0;
};

/// The memory that one run of a plan works on, all on the host or all on the device.
struct PlanMemory {
  std::span<const PlanInput> inputs;
  std::span<const FrameView> outputs;
  std::byte* scratch = nullptr;
};

/// A job with the addresses of one run.
struct BoundJob {
  const Job* job = nullptr;
  /// In the order of `inputs_of`. A copy's is empty at times when it shows nothing.
  std::array<PlaneView, max_body_inputs> inputs;
  std::array<PlaneView, max_body_outputs> outputs;
  int output_max_code = 0;
  FramePosition position;

  const PlaneView& output() const { return outputs[0]; }
};

/// The plan must outlive the result.
BoundJob bind_job(const Plan& plan, const PlanMemory& memory, const Job& job);

}  // namespace reelay
