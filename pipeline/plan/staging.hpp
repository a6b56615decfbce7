#pragma once

#include <vector>

#include "pipeline/plan/plan.hpp"

namespace reelay {

/// Fills the plan's stages, each job as early as its inputs and its segment allow, and gives every plane that
/// is in use and no output its storage. Scratch memory is reused, so it does not grow with the length of the
/// chain.
void arrange_stages(Plan& plan, std::vector<Job> jobs);

}  // namespace reelay
