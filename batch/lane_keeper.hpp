#pragma once

#include <memory>

#include "pipeline/backend.hpp"

namespace reelay {

/// The same back end, except that the lanes of one pipeline pass to the next with their streams, device
/// memory and instantiated graphs. A following file then costs a graph update, and no allocation or
/// instantiation.
std::shared_ptr<Backend> keep_lanes(std::shared_ptr<Backend> backend);

}  // namespace reelay
