#include "filters/core/network/onnx_file.hpp"

#include <fmt/core.h>
#include <onnx.pb.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/core/network/network_builder.hpp"
#include "filters/core/network/stored_tensor.hpp"

namespace reelay::onnx_format {
namespace {

using Kind = NetworkLayer::Kind;
using Integers = std::vector<std::int64_t>;

/// A node's attributes, each with the default that ONNX gives it.
class Attributes {
 public:
  explicit Attributes(const onnx::NodeProto& node) : node_(node) {}

  std::int64_t integer(std::string_view name, std::int64_t fallback) const {
    const onnx::AttributeProto* found = find(name);
    return found != nullptr ? found->i() : fallback;
  }
  Integers integers(std::string_view name, const Integers& fallback) const {
    const onnx::AttributeProto* found = find(name);
    return found != nullptr ? Integers(found->ints().begin(), found->ints().end()) : fallback;
  }
  std::string_view text(std::string_view name, std::string_view fallback) const {
    const onnx::AttributeProto* found = find(name);
    return found != nullptr ? found->s() : fallback;
  }

 private:
  const onnx::AttributeProto* find(std::string_view name) const {
    for (const onnx::AttributeProto& attribute : node_.attribute()) {
      if (attribute.name() == name) return &attribute;
    }
    return nullptr;
  }

  const onnx::NodeProto& node_;
};

void require(bool is_supported, std::string_view attribute) {
  if (!is_supported) refuse_network(fmt::format("its value of '{}' is not supported", attribute));
}

void require_plain_window(const Attributes& attributes) {
  require(attributes.text("auto_pad", "NOTSET") == "NOTSET", "auto_pad");
  require(attributes.integers("dilations", {1, 1}) == Integers{1, 1}, "dilations");
}

using Constants = std::map<std::string_view, const onnx::TensorProto*>;

Constants constants_of(const onnx::GraphProto& graph) {
  Constants constants;
  for (const onnx::TensorProto& tensor : graph.initializer()) constants[tensor.name()] = &tensor;
  return constants;
}

/// Older files list their weights among the inputs too.
const onnx::ValueInfoProto& only_input(const onnx::GraphProto& graph, const Constants& constants) {
  const auto is_variable = [&](const onnx::ValueInfoProto& input) {
    return !constants.contains(input.name());
  };
  if (std::count_if(graph.input().begin(), graph.input().end(), is_variable) != 1)
    refuse_network("it does not have exactly one input");
  return *std::find_if(graph.input().begin(), graph.input().end(), is_variable);
}

NetworkBuilder builder_for(const onnx::ValueInfoProto& input) {
  const auto& tensor = input.type().tensor_type();
  if (tensor.elem_type() != onnx::TensorProto::FLOAT || tensor.shape().dim_size() != 4)
    refuse_network("its input is not a picture of 32-bit floats");
  const auto length = [&](int axis) {
    const std::int64_t value = tensor.shape().dim(axis).dim_value();
    if (value < 1 || value > max_side) refuse_network("its input has no fixed size, or too large a one");
    return static_cast<int>(value);
  };
  return {length(1), {length(3), length(2)}};
}

class Reader {
 public:
  explicit Reader(const onnx::GraphProto& graph)
      : graph_(graph), constants_(constants_of(graph)), builder_(builder_for(only_input(graph, constants_))) {
    values_[only_input(graph, constants_).name()] = {};
  }

  Network read() && {
    int number = 0;
    for (const onnx::NodeProto& node : graph_.node()) {
      ++number;
      try {
        if (node.output_size() != 1) refuse_network("it does not have exactly one result");
        const Value result = read_node(node);
        values_[node.output(0)] = result;
      } catch (const Error& error) {
        refuse_network(fmt::format("operator {}, {}: {}", number, excerpt(node.op_type()), error.what()));
      }
    }
    for (const onnx::ValueInfoProto& output : graph_.output())
      builder_.name_output(output.name(), value(output.name()).tensor);
    return std::move(builder_).finish();
  }

 private:
  struct Value {
    TensorId tensor = 0;
    /// The file has put its channels last, as ours always are, so any reshaping changes nothing.
    bool is_interleaved = false;
  };

  Value read_node(const onnx::NodeProto& node) {
    const std::string& type = node.op_type();
    if (!node.domain().empty() && node.domain() != "ai.onnx") refuse_network("its domain is not supported");
    if (type == "Conv") return {read_convolution(node)};
    if (type == "MaxPool") return {read_max_pool(node)};
    if (type == "Resize") return {read_resize(node)};
    if (type == "GlobalAveragePool") return {builder_.add({Kind::mean, {picture(node, 0)}})};
    if (type == "Add") return {builder_.add({Kind::add, {picture(node, 0), picture(node, 1)}})};
    if (type == "Mul") return {builder_.multiply(picture(node, 0), picture(node, 1))};
    if (type == "Relu") return activated(node, Activation::relu);
    if (type == "HardSwish") return activated(node, Activation::hard_swish);
    if (type == "Sigmoid") return activated(node, Activation::sigmoid);
    if (type == "Transpose") {
      require(Attributes(node).integers("perm", {}) == Integers{0, 2, 3, 1}, "perm");
      return {picture(node, 0), true};
    }
    if (type != "Reshape") refuse_network("it is not supported");
    const Value input = value(input_name(node, 0));
    if (!input.is_interleaved) refuse_network("it is supported only once the channels come last");
    return input;
  }

  Value activated(const onnx::NodeProto& node, Activation activation) {
    const Value input = value(input_name(node, 0));
    return {builder_.activate(input.tensor, activation), input.is_interleaved};
  }

  TensorId read_convolution(const onnx::NodeProto& node) {
    const Attributes attributes(node);
    const TensorId input = picture(node, 0);
    const StoredTensor weights = constant(input_name(node, 1));
    const auto [channels, channels_in_group, rows, columns] = weights.axes();
    const std::int64_t groups = attributes.integer("group", 1);
    const Integers strides = attributes.integers("strides", {1, 1});
    require_plain_window(attributes);
    require(rows == columns, "kernel_shape");
    require(groups == 1 || (groups == channels && channels_in_group == 1), "group");
    require(strides == Integers{1, 1} || strides == Integers{2, 2}, "strides");
    require(attributes.integers("pads", Integers(4, 0)) == Integers(4, rows / 2), "pads");
    // With one channel the two kinds are the same, and a window is what the depthwise one is made for.
    const bool is_depthwise = groups > 1 || (channels == 1 && channels_in_group == 1 && rows > 1);
    const bool has_bias = node.input_size() > 2 && !node.input(2).empty();
    return builder_.add({.kind = is_depthwise ? Kind::depthwise : Kind::convolution,
                         .inputs = {input},
                         .channels = channels,
                         .side = rows,
                         .stride = static_cast<int>(strides[0]),
                         .weights = weights.reordered({2, 3, 1, 0}),
                         .bias = has_bias ? constant(node.input(2)).values : std::vector<float>(channels)});
  }

  TensorId read_max_pool(const onnx::NodeProto& node) {
    const Attributes attributes(node);
    require_plain_window(attributes);
    require(attributes.integers("kernel_shape", {}) == Integers{2, 2}, "kernel_shape");
    require(attributes.integers("strides", {}) == Integers{2, 2}, "strides");
    require(attributes.integers("pads", Integers(4, 0)) == Integers(4, 0), "pads");
    return builder_.add({Kind::max_pool, {picture(node, 0)}});
  }

  TensorId read_resize(const onnx::NodeProto& node) {
    const Attributes attributes(node);
    const std::string_view mode = attributes.text("mode", "nearest");
    const bool is_nearest = mode == "nearest";
    require(is_nearest || mode == "linear", "mode");
    require(attributes.text("coordinate_transformation_mode", "half_pixel") ==
                (is_nearest ? "asymmetric" : "half_pixel"),
            "coordinate_transformation_mode");
    require(!is_nearest || attributes.text("nearest_mode", "round_prefer_floor") == "floor", "nearest_mode");
    require(constant(input_name(node, 2)).values == std::vector<float>{1, 1, 2, 2}, "scales");
    return builder_.add({is_nearest ? Kind::nearest : Kind::bilinear, {picture(node, 0)}});
  }

  static const std::string& input_name(const onnx::NodeProto& node, int index) {
    if (index >= node.input_size()) refuse_network("it has too few inputs");
    return node.input(index);
  }

  Value value(const std::string& name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) refuse_network(excerpt(name) + " is not the result of an earlier operator");
    return found->second;
  }

  TensorId picture(const onnx::NodeProto& node, int index) const {
    const Value input = value(input_name(node, index));
    if (input.is_interleaved) refuse_network("it is not supported once the channels come last");
    return input.tensor;
  }

  StoredTensor constant(const std::string& name) const {
    const auto found = constants_.find(name);
    if (found == constants_.end()) refuse_network(excerpt(name) + " is not among the file's constants");
    const onnx::TensorProto& tensor = *found->second;
    if (tensor.data_type() != onnx::TensorProto::FLOAT)
      refuse_network(excerpt(name) + " does not hold 32-bit floats");
    return {{tensor.dims().begin(), tensor.dims().end()},
            tensor.has_raw_data()
                ? stored_numbers<float>(tensor.raw_data())
                : std::vector<float>(tensor.float_data().begin(), tensor.float_data().end())};
  }

  const onnx::GraphProto& graph_;
  Constants constants_;
  NetworkBuilder builder_;
  std::map<std::string_view, Value> values_;
};

}  // namespace
}  // namespace reelay::onnx_format

namespace reelay {

Network parse_onnx(std::string_view bytes) {
  check_network_file_size(bytes.size());
  onnx::ModelProto model;
  if (!model.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || !model.has_graph())
    refuse_network("it is not an ONNX file, or not a whole one");
  return onnx_format::Reader(model.graph()).read();
}

}  // namespace reelay
