#include "filters/core/network/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "filters/core/network/draft.hpp"

namespace reelay {
namespace {

using LayerKind = NetworkLayer::Kind;

void require_structure(bool holds, std::string_view what) {
  if (!holds) throw Error(Fault::input, fmt::format("the network has {}, which is not supported", what));
}

WeightRows rows_of(const NetworkLayer& layer) {
  WeightRows result{{layer.bias}};
  for (auto row = layer.weights.begin(); row != layer.weights.end(); row += layer.channels)
    result.rows.emplace_back(row, row + layer.channels);
  return result;
}

/// A transposed convolution of 2 by 2 is one of 1 by 1 that has four channels for each.
WeightRows spread_rows_of(const NetworkLayer& layer) {
  const WeightRows plain = rows_of(layer);
  const std::size_t inputs = (plain.rows.size() - 1) / 4;
  WeightRows result{std::vector<std::vector<float>>(1 + inputs)};
  for (std::size_t row = 0; row <= inputs; ++row) {
    for (int i = 0; i < 4 * layer.channels; ++i)
      result.rows[row].push_back(plain.rows[row == 0 ? 0 : i % 4 * inputs + row][i / 4]);
  }
  return result;
}

Size size_after(const NetworkLayer& layer, Size input) {
  return {ceil_div(input.width, layer.stride), ceil_div(input.height, layer.stride)};
}

Footprint footprint_of(const NetworkLayer& layer, Size input) {
  const auto padding = [&](int length) {
    const int missing = (ceil_div(length, layer.stride) - 1) * layer.stride + layer.side - length;
    return layer.pads_sparingly ? std::max(missing, 0) / 2 : layer.side / 2;
  };
  return {layer.side, layer.stride, {padding(input.width), padding(input.height)}};
}

/// Goes through the layers in order. A convolution or a mean begins a step, which takes in as many of the
/// layers after it as it can. Sums, products and enlargements become the operands of the steps that read
/// them.
class Fuser {
 public:
  Fuser(const Network& network, Size input)
      : network_(network), input_(input), nodes_(network.layers.size() + 1) {}

  NetworkDraft fuse(std::span<const std::string> outputs) && {
    std::vector<std::pair<TensorId, Activation>> results;
    for (const std::string& name : outputs) results.push_back(want(name));
    for (auto id = static_cast<TensorId>(network_.layers.size()); id > 0; --id) {
      if (!nodes_[id].is_needed()) continue;
      for (const TensorId input : layer(id).inputs) nodes_[input].readers.push_back(id);
    }
    for (TensorId id = 1; id < std::ssize(nodes_); ++id) {
      if (nodes_[id].is_needed() && !nodes_[id].fused) add_layer(id);
    }
    OutputStep step;
    for (const auto& [id, activation] : results) add_output(id, activation, step);
    draft_.steps.push_back({step});
    return std::move(draft_);
  }

 private:
  struct Node {
    bool is_needed() const { return is_output || !readers.empty(); }

    std::vector<TensorId> readers;
    bool is_output = false;
    bool fused = false;  ///< Into a step that an earlier layer began.
    Operand value;
    int first_channel = 0;  ///< Of an output that shares its tensor with others.
  };

  const NetworkLayer& layer(TensorId id) const { return network_.layers[id - 1]; }

  /// An output's activation is left to the last step.
  std::pair<TensorId, Activation> want(const std::string& name) {
    const auto output = std::ranges::find(network_.outputs, name, &Network::Output::name);
    require_structure(output != network_.outputs.end() && output->tensor > 0, "no output called " + name);
    const NetworkLayer& last = layer(output->tensor);
    const bool activates = last.kind == LayerKind::activation;
    const TensorId id = activates ? last.inputs[0] : output->tensor;
    nodes_[id].is_output = true;
    return {id, activates ? last.activation : Activation::none};
  }

  Tensor new_tensor(Size size, int channels) {
    require_structure(size.area() > 0, "too many layers that shrink the picture");
    return draft_.tensors.emplace_back(Tensor{static_cast<int>(draft_.tensors.size()), size, channels});
  }

  Tensor result_of(TensorId id, Size size, int channels) {
    return nodes_[id].value.tensor = new_tensor(size, channels);
  }

  const Operand& operand(TensorId id) const {
    require_structure(nodes_[id].value.tensor.exists(), "a result that cannot be kept");
    return nodes_[id].value;
  }

  std::optional<TensorId> reader_of(TensorId id, LayerKind kind) const {
    for (const TensorId reader : nodes_[id].readers) {
      if (layer(reader).kind == kind) return reader;
    }
    return std::nullopt;
  }

  /// The layer after `id`, if it is of that kind and nothing else needs `id`.
  std::optional<TensorId> sole_reader(TensorId id, LayerKind kind) const {
    return nodes_[id].readers.size() == 1 && !nodes_[id].is_output ? reader_of(id, kind) : std::nullopt;
  }

  TensorId fused(TensorId id) {
    nodes_[id].fused = true;
    return id;
  }

  /// The layer's weights, with the activation that follows it. `id` moves on to that.
  WeightRows take_weights(TensorId& id, bool takes_sigmoid = false) {
    WeightRows rows =
        layer(id).kind == LayerKind::transposed ? spread_rows_of(layer(id)) : rows_of(layer(id));
    if (const auto next = sole_reader(id, LayerKind::activation)) {
      id = fused(*next);
      rows.activation = layer(id).activation;
      require_structure(takes_sigmoid || rows.activation != Activation::sigmoid, "a sigmoid in its middle");
    }
    return rows;
  }

  void add_layer(TensorId id) {
    const NetworkLayer& own = layer(id);
    if (own.inputs[0] == 0) return add_stem(id);
    switch (own.kind) {
      case LayerKind::convolution:
      case LayerKind::transposed: return add_block(id);
      case LayerKind::mean: return add_gate(id);
      case LayerKind::nearest: return;  // See `sum_of`.
      case LayerKind::add: nodes_[id].value = sum_of(own.inputs[0], own.inputs[1]); return;
      case LayerKind::multiply: nodes_[id].value = product_of(own.inputs[0], own.inputs[1]); return;
      case LayerKind::bilinear: nodes_[id].value = enlarged(operand(own.inputs[0])); return;
      default: require_structure(false, "an activation, a pool or a depthwise convolution on its own");
    }
  }

  static Operand enlarged(Operand value) {
    require_structure(!value.enlarged && !value.addend.exists(), "an enlarged sum");
    value.enlarged = true;
    return value;
  }

  Operand product_of(TensorId picture, TensorId gate) const {
    Operand value = operand(picture);
    value.gate = operand(gate).tensor;
    require_structure(operand(picture).is_plain() && operand(gate).is_plain() && value.gate.size.area() == 1,
                      "a product of two pictures");
    return value;
  }

  Operand sum_of(TensorId first, TensorId second) const {
    const auto repeats = [&](TensorId id) { return id > 0 && layer(id).kind == LayerKind::nearest; };
    if (repeats(first) || (!repeats(second) && !operand(second).is_plain())) std::swap(first, second);
    Operand value = operand(first);
    value.addend_repeats = repeats(second);
    const Operand& addend = operand(repeats(second) ? layer(second).inputs[0] : second);
    const int scale = repeats(second) ? 2 : 1;
    require_structure(addend.is_plain() && !value.addend.exists() && !value.enlarged, "a sum of sums");
    require_structure(value.size() == Size{addend.size().width * scale, addend.size().height * scale},
                      "a sum of two sizes");
    value.addend = addend.tensor;
    return value;
  }

  void add_stem(TensorId id) {
    const NetworkLayer& own = layer(id);
    require_structure(own.kind == LayerKind::convolution && own.side == StemStep::side &&
                          network_.input_channels == StemStep::planes && draft_.steps.empty(),
                      "a start other than one convolution of 3 by 3 on three channels");
    WeightRows weights = take_weights(id);
    const StemStep step{.footprint = footprint_of(own, input_),
                        .result = result_of(id, size_after(own, input_), own.channels)};
    draft_.steps.push_back({step, {std::move(weights)}});
  }

  void add_gate(TensorId id) {
    GateStep step{operand(layer(id).inputs[0])};
    require_structure(!step.input.enlarged && !step.input.gate.exists() && !step.input.addend_repeats,
                      "a mean of a product or an enlargement");
    std::array<WeightRows, 2> layers;
    int floats = 0;
    for (WeightRows& rows : layers) {
      const auto next = sole_reader(id, LayerKind::convolution);
      if (!next || layer(*next).side != 1) break;
      floats += Weights{0, round_up(layer(id).channels, 4), layer(*next).channels}.floats();
      id = fused(*next);
      rows = take_weights(id, true);
    }
    require_structure(floats > 0 && floats <= GateStep::most_weights, "a mean without small layers after it");
    step.result = result_of(id, {1, 1}, layer(id).channels);
    draft_.steps.push_back({step, std::move(layers)});
  }

  void add_block(TensorId id) {
    const NetworkLayer& own = layer(id);
    const bool spreads = own.kind == LayerKind::transposed;
    require_structure(spreads ? nodes_[id].readers.empty() : own.side == 1 && own.stride == 1,
                      "a wide or transposed convolution in its middle");
    BlockStep step{operand(own.inputs[0])};
    step.size = step.input.size();
    std::array<WeightRows, 2> layers{take_weights(id)};
    const auto channels = static_cast<int>(layers[0].rows[0].size());
    if (const auto depthwise = reader_of(id, LayerKind::depthwise)) {
      id = take_depthwise(id, *depthwise, step, layers[1]);
    } else if (const auto sum = sole_reader(id, LayerKind::add)) {
      const Operand& other = nodes_[layer(*sum).inputs[layer(*sum).inputs[0] == id ? 1 : 0]].value;
      if (other.is_plain() && other.size() == step.size) {
        step.residual = other.tensor;
        id = fused(*sum);
      }
    }
    if (nodes_[id].readers.empty() && join_sibling(id, step, layers)) return;
    if (!step.pooled.exists() || !sole_reader(id, LayerKind::max_pool))
      step.result = result_of(id, step.size, channels);
    draft_.steps.push_back({step, std::move(layers)});
    if (nodes_[id].readers.empty()) heads_.push_back(draft_.steps.size() - 1);
  }

  /// Gives the last layer before any pool.
  TensorId take_depthwise(TensorId pointwise, TensorId id, BlockStep& step, WeightRows& rows) {
    const NetworkLayer& own = layer(fused(id));
    require_structure((own.side == 3 || own.side == 5) && own.stride <= 2,
                      "an unusual depthwise convolution");
    step.footprint = footprint_of(own, step.size);
    step.size = size_after(own, step.size);
    rows = take_weights(id);
    const auto sum = sole_reader(id, LayerKind::add);
    step.adds_pointwise = sum && own.stride == 1 && std::ranges::count(layer(*sum).inputs, pointwise) == 1;
    if (sum && step.adds_pointwise) id = fused(*sum);
    if (const auto pool = reader_of(id, LayerKind::max_pool))
      step.pooled = result_of(fused(*pool), {step.size.width / 2, step.size.height / 2}, own.channels);
    return id;
  }

  /// A detector's heads have a few channels each, and read one tensor. Side by side they cost as much as one.
  bool join_sibling(TensorId id, const BlockStep& step, const std::array<WeightRows, 2>& layers) {
    const auto is_alike = [](const WeightRows& one, const WeightRows& other) {
      return one.rows.size() == other.rows.size() && one.activation == other.activation;
    };
    for (const std::size_t head : heads_) {
      NetworkDraft::Step& sibling = draft_.steps[head];
      const auto& other = std::get<BlockStep>(sibling.step);
      if (other.input != step.input || other.footprint != step.footprint || other.residual.exists() ||
          step.residual.exists() || other.adds_pointwise != step.adds_pointwise ||
          !std::ranges::equal(sibling.layers, layers, is_alike))
        continue;
      Tensor& shared = draft_.tensors[other.result.offset];
      nodes_[id].value.tensor = shared;
      nodes_[id].first_channel = shared.channels;
      shared.channels += static_cast<int>(layers[0].rows[0].size());
      for (std::size_t i = 0; i < layers.size(); ++i) {
        for (std::size_t row = 0; row < layers[i].rows.size(); ++row)
          std::ranges::copy(layers[i].rows[row], std::back_inserter(sibling.layers[i].rows[row]));
      }
      return true;
    }
    return false;
  }

  void add_output(TensorId id, Activation activation, OutputStep& step) const {
    require_structure(operand(id).is_plain(), "an output that is a sum or a product");
    const int spread = layer(id).kind == LayerKind::transposed ? 2 : 1;
    for (int channel = 0; channel < layer(id).channels; ++channel) {
      require_structure(step.count < std::ssize(step.channels), "too many channels in its outputs");
      const OutputChannel above = step.count == 0 ? OutputChannel{} : step.channels[step.count - 1];
      step.channels[step.count++] = {operand(id).tensor, nodes_[id].first_channel + channel * spread * spread,
                                     spread, activation, above.top + above.size().height};
    }
  }

  const Network& network_;
  Size input_;
  std::vector<Node> nodes_;         ///< For each tensor.
  std::vector<std::size_t> heads_;  ///< The steps whose results only outputs read.
  NetworkDraft draft_;
};

}  // namespace

NetworkProgram compile_network(const Network& network, Size input, std::span<const std::string> outputs) {
  return laid_out(Fuser(network, input).fuse(outputs));
}

}  // namespace reelay
