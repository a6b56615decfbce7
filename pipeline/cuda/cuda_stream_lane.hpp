#pragma once

#include <memory>

#include "pipeline/stream_lane.hpp"

namespace reelay::cuda {

std::unique_ptr<StreamLane> make_cuda_stream_lane(int device, std::size_t shared_limit);

}  // namespace reelay::cuda
