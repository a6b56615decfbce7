#pragma once

#include "filters/core/passes/axis_weights.hpp"
#include "pipeline/cuda/kernels/kernel.hpp"
#include "pipeline/cuda/table_block.hpp"

namespace reelay::cuda {

/// Gives `table` the axis's weights, times `scale`.
void describe_axis(const AxisWeights& axis, float scale, AxisTable& table, TableBlock& tables);

}  // namespace reelay::cuda
