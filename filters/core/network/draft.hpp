#pragma once

#include <array>
#include <vector>

#include "filters/core/network/program.hpp"

namespace reelay {

/// A layer's weights without padding: the biases, and then a row for each tap.
struct WeightRows {
  std::vector<std::vector<float>> rows;
  Activation activation = Activation::none;
};

/// A network's steps before its memory is laid out. A tensor's `offset` is still its index in `tensors`.
struct NetworkDraft {
  struct Step {
    NetworkStep step;
    std::array<WeightRows, 2> layers;  ///< In the order in which the step applies them.
  };

  std::vector<Tensor> tensors;
  std::vector<Step> steps;
};

/// Packs the weights, and lets tensors share the arena where their lives do not overlap.
NetworkProgram laid_out(NetworkDraft draft);

}  // namespace reelay
