#pragma once

#include "pipeline/bound_job.hpp"

namespace reelay {

/// `run_cpu_tile` for a custom job.
void run_cpu_body(const BoundJob& bound, const Box& box);

}  // namespace reelay
