#pragma once

#include <vector>

#include "pipeline/plan/plan.hpp"

namespace reelay {

/// Fills the plan's stages, each job as early as its inputs allow, and gives every plane that has no storage
/// yet a place in scratch memory. Places are reused, so memory does not grow with the length of the chain.
void arrange_stages(Plan& plan, std::vector<Job> jobs);

}  // namespace reelay
