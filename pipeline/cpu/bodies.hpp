#pragma once

#include "pipeline/bound_job.hpp"

namespace reelay {

/// Wider boxes are done in parts.
inline constexpr int widest_body_tile = 512;

/// `run_cpu_tile` for a custom job.
void run_cpu_body(const BoundJob& bound, const Box& box);

}  // namespace reelay
