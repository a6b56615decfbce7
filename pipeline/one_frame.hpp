#pragma once

#include <memory>

#include "pipeline/backend.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

/// The first output that a plan without further pictures makes of a frame that has no others around it, on a
/// lane of its own. It is in the back end's `host_pool`.
Frame filter_one_frame(Backend& backend, const std::shared_ptr<const Plan>& plan, const Frame& frame);

}  // namespace reelay
