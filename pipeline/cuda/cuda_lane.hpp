#pragma once

#include <cstddef>
#include <memory>

#include "pipeline/lane.hpp"

namespace reelay::cuda {

/// `shared_memory` is that of a multiprocessor, in bytes.
std::unique_ptr<Lane> make_cuda_lane(int device, std::size_t shared_memory, bool timed);

}  // namespace reelay::cuda
