#pragma once

#include <memory>

#include "pipeline/backend.hpp"

namespace reelay {

/// Proves that the GPU can run Reelay's kernels, or throws a runtime error that says why it cannot.
/// A `device` beyond those that exist is a usage error.
std::shared_ptr<Backend> make_cuda_backend(int device);

}  // namespace reelay
