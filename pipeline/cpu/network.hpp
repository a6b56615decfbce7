#pragma once

#include "pipeline/bound_job.hpp"
#include "pipeline/cpu/workers.hpp"

namespace reelay {

/// Runs a job's `Inference` step by step, with each step's rows spread over the workers.
void run_cpu_network(const BoundJob& bound, Workers& workers);

}  // namespace reelay
