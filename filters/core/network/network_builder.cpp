#include "filters/core/network/network_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"

namespace reelay {
namespace {

using LayerKind = NetworkLayer::Kind;

bool takes_weights(LayerKind kind) {
  return kind == LayerKind::convolution || kind == LayerKind::depthwise || kind == LayerKind::transposed;
}

void check_channels(int channels) {
  if (channels < 1 || channels > Network::max_channels)
    refuse_network(fmt::format("it has {} channels, not 1 to {}", channels, Network::max_channels));
}

void check_tensor_size(Size size) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_side)
    refuse_network(fmt::format("a picture of {}x{} is not supported", size.width, size.height));
}

void check_window(const NetworkLayer& layer) {
  const bool is_plain = layer.side >= 1 && layer.side <= Network::max_side && layer.side % 2 == 1 &&
                        (layer.stride == 1 || layer.stride == 2);
  if (layer.kind == LayerKind::transposed ? layer.side != 2 || layer.stride != 2 : !is_plain)
    refuse_network(
        fmt::format("a side of {} with a stride of {} is not supported", layer.side, layer.stride));
}

bool all_finite(const std::vector<float>& values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

}  // namespace

void refuse_network(const std::string& cause) { throw Error(Fault::input, cause); }

void check_network_file_size(std::size_t bytes) {
  if (bytes > max_network_file_bytes)
    refuse_network(fmt::format("it is larger than the limit of {} MiB", max_network_file_bytes >> 20));
}

NetworkBuilder::NetworkBuilder(int input_channels, Size input_size)
    : network_{.input_channels = input_channels, .input_size = input_size}, extents_{{input_size}} {
  check_channels(input_channels);
  check_tensor_size(input_size);
}

TensorId NetworkBuilder::add(NetworkLayer layer) {
  if (network_.layers.size() == Network::max_layers)
    refuse_network(fmt::format("there are more than {} layers", Network::max_layers));
  check_inputs(layer);
  if (takes_weights(layer.kind)) {
    check_weights(layer);
  } else {
    layer.channels = channels_of(layer.inputs[0]);
  }
  const Extent extent = extent_after(layer);
  check_tensor_size(extent.size);
  extents_.push_back(extent);
  network_.layers.push_back(std::move(layer));
  return static_cast<TensorId>(network_.layers.size());
}

TensorId NetworkBuilder::activate(TensorId tensor, Activation activation) {
  if (activation == Activation::none) return tensor;
  return add({.kind = LayerKind::activation, .inputs = {tensor}, .activation = activation});
}

TensorId NetworkBuilder::multiply(TensorId left, TensorId right) {
  if (extents_[left].is_mean && !extents_[right].is_mean) std::swap(left, right);
  return add({.kind = LayerKind::multiply, .inputs = {left, right}});
}

void NetworkBuilder::name_output(std::string name, TensorId tensor) {
  if (tensor < 1 || std::cmp_greater(tensor, network_.layers.size()))
    refuse_network("an output is not the result of a layer");
  if (network_.outputs.size() == network_.layers.size()) refuse_network("there are more outputs than layers");
  network_.outputs.push_back({std::move(name), tensor});
}

Network NetworkBuilder::finish() && {
  if (network_.outputs.empty()) refuse_network("it has no outputs");
  return std::move(network_);
}

void NetworkBuilder::check_inputs(const NetworkLayer& layer) const {
  const std::size_t wanted = layer.kind == LayerKind::add || layer.kind == LayerKind::multiply ? 2 : 1;
  const auto is_earlier = [&](TensorId input) { return input >= 0 && std::cmp_less(input, extents_.size()); };
  if (layer.inputs.size() != wanted || !std::ranges::all_of(layer.inputs, is_earlier))
    refuse_network(fmt::format("it needs {} of the earlier results", wanted));

  const TensorId first = layer.inputs.front();
  const TensorId last = layer.inputs.back();
  if (channels_of(first) != channels_of(last))
    refuse_network(fmt::format("its inputs have {} and {} channels", channels_of(first), channels_of(last)));
  const bool scales_channels = layer.kind == LayerKind::multiply && extents_[last].is_mean;
  if (extents_[first] != extents_[last] && !scales_channels) refuse_network("its inputs differ in size");
}

void NetworkBuilder::check_weights(const NetworkLayer& layer) {
  check_channels(layer.channels);
  check_window(layer);
  const int input_channels = channels_of(layer.inputs[0]);
  const bool is_depthwise = layer.kind == LayerKind::depthwise;
  if (is_depthwise && layer.channels != input_channels)
    refuse_network(fmt::format("it makes {} channels of {}", layer.channels, input_channels));

  const int wanted = layer.side * layer.side * layer.channels * (is_depthwise ? 1 : input_channels);
  if (std::cmp_not_equal(layer.weights.size(), wanted))
    refuse_network(fmt::format("it has {} weights, and needs {}", layer.weights.size(), wanted));
  if (std::cmp_not_equal(layer.bias.size(), layer.channels))
    refuse_network(fmt::format("it has {} biases for {} channels", layer.bias.size(), layer.channels));
  if (!all_finite(layer.weights) || !all_finite(layer.bias))
    refuse_network("a weight is not a finite number");
  weights_ += layer.weights.size();
  if (weights_ > max_weights) refuse_network(fmt::format("there are more than {} weights", max_weights));
}

NetworkBuilder::Extent NetworkBuilder::extent_after(const NetworkLayer& layer) const {
  const Extent input = extents_[layer.inputs[0]];
  const auto [width, height] = input.size;
  if (layer.kind == LayerKind::mean) return {.size = {1, 1}, .is_mean = true};

  const bool doubles = layer.kind == LayerKind::transposed || layer.kind == LayerKind::nearest ||
                       layer.kind == LayerKind::bilinear;
  const bool halves = !doubles && (layer.kind == LayerKind::max_pool || layer.stride == 2);
  if (!doubles && !halves) return input;
  if (input.is_mean) refuse_network("resizing a mean is not supported");
  if (doubles) return {{2 * width, 2 * height}, input.doublings + 1};
  // The formats differ in what they do with a last row or column.
  if (layer.kind == LayerKind::max_pool && (width % 2 != 0 || height % 2 != 0))
    refuse_network(fmt::format("pooling the odd size {}x{} is not supported", width, height));
  return {{ceil_div(width, 2), ceil_div(height, 2)}, input.doublings - 1};
}

}  // namespace reelay
