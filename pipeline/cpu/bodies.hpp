#pragma once

#include "pipeline/bound_job.hpp"

namespace reelay {

inline constexpr int widest_body_tile = 2048;

/// `run_cpu_tile` for a custom job. The box is at most `widest_body_tile` wide.
void run_cpu_body(const BoundJob& bound, const Box& box);

}  // namespace reelay
