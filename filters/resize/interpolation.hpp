#pragma once

#include <cstdint>

#include "filters/core/passes/axis_weights.hpp"

namespace reelay {

enum class Interpolation : std::uint8_t { nearest, bilinear, bicubic, lanczos };

/// The kernel is widened when the map shrinks, so that nothing aliases.
AxisWeights interpolation_weights(Interpolation method, const AxisMap& map);

}  // namespace reelay
