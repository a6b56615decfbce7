#pragma once

#include <memory>

#include "pipeline/stream_lane.hpp"

namespace reelay::cuda {

/// As `make_cuda_lane`.
std::unique_ptr<StreamLane> make_cuda_stream_lane(int device, std::size_t shared_memory);

}  // namespace reelay::cuda
