#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "filters/core/passes/routine.hpp"
#include "pipeline/work.hpp"

namespace reelay {

/// The memory of one run that is not the work's own, on the host or on the device.
struct LaneMemory {
  std::span<const FrameView> outputs;
  std::byte* scratch = nullptr;
};

/// A job with the addresses and values of one run.
struct BoundJob {
  const Job* job = nullptr;
  /// In the order of `inputs_of`. A copy's is empty at times when it shows nothing.
  std::array<PlaneView, max_routine_inputs> inputs;
  std::array<PlaneView, max_body_outputs> outputs;
  int output_max_code = 0;
  FramePosition position;
  float value = 1;  ///< A copy's opacity, or a body's live value.

  // As in `RoutineViews`.
  PlaneView earlier;
  float elapsed = 0;
  int* sighted = nullptr;

  const PlaneView& output() const { return outputs[0]; }
  RoutineViews routine_views() const {
    return {inputs, output(), earlier, elapsed, sighted, position, value};
  }
};

/// The job's segment runs in this work. The plan must outlive the result.
BoundJob bind_job(const Work& work, const LaneMemory& memory, const Job& job);

}  // namespace reelay
