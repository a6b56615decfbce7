#pragma once

#include <vector>

#include "filters/core/passes/pass_list.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

/// Turns the passes that `results` depend on into jobs, in an order that can run. With `fuse`, a pass joins
/// the job that makes its input wherever nothing else reads that input and the result stays the same.
std::vector<Job> make_jobs(const PassList& passes, const std::vector<PlaneId>& results, bool fuse);

}  // namespace reelay
