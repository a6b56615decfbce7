#pragma once

#include "pipeline/bound_job.hpp"

namespace reelay {

/// Runs some teams of a job's `Routine`, one after another.
void run_cpu_routine(const BoundJob& bound, const Box& teams);

}  // namespace reelay
