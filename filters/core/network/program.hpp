#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "filters/core/network/steps.hpp"

namespace reelay {

using NetworkStep = std::variant<StemStep, BlockStep, GateStep, OutputStep>;

/// A network for one size of picture, as both back ends run it.
struct NetworkProgram {
  std::vector<NetworkStep> steps;  ///< From the stem to the one that writes the results.
  std::vector<float> weights;
  int arena_floats = 0;
  Size results;  ///< The plane in which the outputs' channels lie below each other.

  const OutputStep& outputs() const { return std::get<OutputStep>(steps.back()); }
};

/// Fuses the layers that the named outputs need. Throws an input error if the network has another structure
/// than the steps can express.
NetworkProgram compile_network(const Network& network, Size input, std::span<const std::string> outputs);

}  // namespace reelay
