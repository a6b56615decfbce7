#include "tests/support/network_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/pictures.hpp"

namespace reelay::test {
namespace {

using Channels = std::vector<Samples>;
using LayerKind = NetworkLayer::Kind;

double convolved(const NetworkLayer& layer, const Channels& input, int c, int x, int y) {
  const Size size = input[0].size;
  const auto padding = [&](int length) {
    if (!layer.pads_sparingly) return layer.side / 2;
    return std::max((ceil_div(length, layer.stride) - 1) * layer.stride + layer.side - length, 0) / 2;
  };
  const bool is_depthwise = layer.kind == LayerKind::depthwise;
  const int depth = is_depthwise ? 1 : static_cast<int>(input.size());
  double sum = layer.bias[c];
  for (int tap = 0; tap < layer.side * layer.side; ++tap) {
    Point from{x * layer.stride + tap % layer.side - padding(size.width),
               y * layer.stride + tap / layer.side - padding(size.height)};
    if (layer.kind == LayerKind::transposed)
      from = tap == y % 2 * 2 + x % 2 ? Point{x / 2, y / 2} : Point{-1, -1};
    if (from.x < 0 || from.y < 0 || from.x >= size.width || from.y >= size.height) continue;
    for (int k = 0; k < depth; ++k)
      sum += input[is_depthwise ? c : k].at(from.x, from.y) *
             layer.weights[(tap * depth + k) * layer.channels + c];
  }
  return sum;
}

double activated(Activation activation, double value) {
  if (activation == Activation::relu) return std::max(value, 0.0);
  if (activation == Activation::hard_swish) return value * std::clamp(value + 3, 0.0, 6.0) / 6;
  return activation == Activation::sigmoid ? 1 / (1 + std::exp(-value)) : value;
}

double enlarged(const Samples& plane, int x, int y) {
  const double across = std::clamp(x / 2.0 - 0.25, 0.0, plane.size.width - 1.0);
  const double down = std::clamp(y / 2.0 - 0.25, 0.0, plane.size.height - 1.0);
  const auto in_row = [&](double row) {
    const auto at = [&](double column) { return plane.at(static_cast<int>(column), static_cast<int>(row)); };
    return std::lerp(at(std::floor(across)), at(std::ceil(across)), across - std::floor(across));
  };
  return std::lerp(in_row(std::floor(down)), in_row(std::ceil(down)), down - std::floor(down));
}

double result_at(const NetworkLayer& layer, const Channels& first, const Channels& second, int c, int x,
                 int y) {
  if (!layer.weights.empty()) return convolved(layer, first, c, x, y);
  const Samples& own = first[c];
  switch (layer.kind) {
    case LayerKind::mean:
      return std::reduce(own.values.begin(), own.values.end()) / static_cast<double>(own.size.area());
    case LayerKind::max_pool:
      return std::max({own.at(2 * x, 2 * y), own.at(2 * x + 1, 2 * y), own.at(2 * x, 2 * y + 1),
                       own.at(2 * x + 1, 2 * y + 1)});
    case LayerKind::nearest: return own.at(x / 2, y / 2);
    case LayerKind::bilinear: return enlarged(own, x, y);
    case LayerKind::add: return own.at(x, y) + second[c].at(x, y);
    case LayerKind::multiply: return own.at(x, y) * second[c].at(0, 0);
    default: return activated(layer.activation, own.at(x, y));
  }
}

Size size_after(const NetworkLayer& layer, Size input) {
  switch (layer.kind) {
    case LayerKind::mean: return {1, 1};
    case LayerKind::max_pool: return {input.width / 2, input.height / 2};
    case LayerKind::transposed:
    case LayerKind::nearest:
    case LayerKind::bilinear: return {2 * input.width, 2 * input.height};
    default: return {ceil_div(input.width, layer.stride), ceil_div(input.height, layer.stride)};
  }
}

}  // namespace

std::vector<double> model_outputs(const Network& network, Size size, std::span<const float> planes) {
  std::vector<Channels> tensors{Channels(3, Samples(size))};
  for (int c = 0; c < 3; ++c)
    std::ranges::copy(planes.subspan(c * size.area(), size.area()), tensors[0][c].values.begin());
  for (const NetworkLayer& layer : network.layers) {
    const Channels& first = tensors[layer.inputs.front()];
    const Size result_size = size_after(layer, first[0].size);
    Channels result(layer.channels, Samples(result_size));
    for (int c = 0; c < layer.channels; ++c) {
      for (int i = 0; i < result_size.area(); ++i)
        result[c].values[i] = result_at(layer, first, tensors[layer.inputs.back()], c, i % result_size.width,
                                        i / result_size.width);
    }
    tensors.push_back(std::move(result));
  }
  std::vector<double> outputs;
  for (const Network::Output& output : network.outputs) {
    for (const Samples& channel : tensors[output.tensor])
      outputs.insert(outputs.end(), channel.values.begin(), channel.values.end());
  }
  return outputs;
}

}  // namespace reelay::test
