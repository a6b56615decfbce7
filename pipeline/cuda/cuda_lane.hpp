#pragma once

#include <cstddef>
#include <memory>

#include "pipeline/lane.hpp"

namespace reelay::cuda {

/// `shared_limit` is the most shared memory that the device gives a block, in bytes.
std::unique_ptr<Lane> make_cuda_lane(int device, std::size_t shared_limit, bool timed);

}  // namespace reelay::cuda
