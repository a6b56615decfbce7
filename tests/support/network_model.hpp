#pragma once

#include <span>
#include <vector>

#include "filters/core/network/network.hpp"

namespace reelay::test {

/// A network's outputs, layer by layer in float64. Their channels follow each other, as the input's do.
std::vector<double> model_outputs(const Network& network, Size size, std::span<const float> planes);

}  // namespace reelay::test
