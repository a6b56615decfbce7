#pragma once

#include <memory>

#include "pipeline/backend.hpp"
#include "reelay/reelay.hpp"

namespace reelay {

/// The back end that a caller's options ask for. Throws a usage error for a value out of range.
std::shared_ptr<Backend> open_processor(const Options& options);

}  // namespace reelay
