#pragma once

#include "pipeline/bound_job.hpp"

namespace reelay {

/// So small that the floats of its three planes stay in the second-level cache.
inline constexpr Size recolor_tile{1024, 32};

/// `run_cpu_tile` for a job of colour bodies. The box is in luma pixels, and starts at a chroma sample.
void run_cpu_recolor(const BoundJob& bound, const Box& box);

}  // namespace reelay
