#pragma once

#include <memory>

#include "pipeline/backend.hpp"

namespace reelay {

/// `threads` of 0 is one per core.
std::shared_ptr<Backend> make_cpu_backend(int threads);

}  // namespace reelay
