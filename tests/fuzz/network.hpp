#pragma once

#include <algorithm>
#include <cmath>

#include "filters/core/network/network.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace reelay {

/// Whatever is accepted must be safe for the kernels, which check no index.
inline int fuzz_network(const std::uint8_t* data, std::size_t size, Network (*parse)(std::string_view)) {
  using Kind = NetworkLayer::Kind;
  const std::optional<Network> network = parsed_or_refused(data, size, parse, Fault::input);
  if (!network) return 0;
  TensorId result = 0;
  for (const NetworkLayer& layer : network->layers) {
    ++result;
    require(std::ssize(layer.inputs) == (layer.kind == Kind::add || layer.kind == Kind::multiply ? 2 : 1));
    require(layer.channels >= 1 && layer.channels <= Network::max_channels);
    const bool mixes_channels = layer.kind == Kind::convolution || layer.kind == Kind::transposed;
    for (const TensorId input : layer.inputs)
      require(input >= 0 && input < result &&
              (mixes_channels || network->channels_of(input) == layer.channels));
    if (!mixes_channels && layer.kind != Kind::depthwise) continue;
    require(layer.side >= 1 && layer.side <= Network::max_side && (layer.stride == 1 || layer.stride == 2));
    const int summed_channels = mixes_channels ? network->channels_of(layer.inputs[0]) : 1;
    require(std::ssize(layer.weights) == layer.side * layer.side * summed_channels * layer.channels);
    require(std::ssize(layer.bias) == layer.channels);
    require(std::ranges::all_of(layer.weights, [](float weight) { return std::isfinite(weight); }));
  }
  require(!network->outputs.empty());
  for (const Network::Output& output : network->outputs)
    require(output.tensor >= 1 && output.tensor <= result);
  return 0;
}

}  // namespace reelay
