#pragma once

#include <vector>

#include "filters/core/network/program.hpp"
#include "pipeline/cuda/command.hpp"

namespace reelay::cuda {

/// One for each step, to be run in order. They still lack their label, weights and views.
std::vector<Launch> network_launches(const NetworkProgram& program);

}  // namespace reelay::cuda
