#pragma once

#include <cstddef>
#include <memory>

#include "pipeline/backend.hpp"

namespace reelay::python {

/// The GPU for the rest of the process's life. Throws as `make_cuda_backend` does. Thread-safe.
Backend& gpu(int device);

/// Memory for a result that other libraries will use. When they let go of it their kernels may still be
/// queued, on streams that nobody here knows, so it is used again only after the GPU has been idle.
/// Thread-safe.
std::shared_ptr<std::byte> allocate_result(int device, std::size_t bytes);

}  // namespace reelay::python
