#include "filters/core/network/tflite_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/core/network/flat_table.hpp"
#include "filters/core/network/network_builder.hpp"
#include "filters/core/network/stored_tensor.hpp"
#include "filters/core/network/tflite_format.hpp"

namespace reelay::tflite {
namespace {

using Kind = NetworkLayer::Kind;
using Integers = std::vector<std::int32_t>;

void require(bool is_supported, std::string_view what) {
  if (!is_supported) refuse_network(fmt::format("its {} is not supported", what));
}

template <class Enum>
Enum choice(const FlatTable& table, int field) {
  return static_cast<Enum>(table.number<std::underlying_type_t<Enum>>(field));
}

bool flag(const FlatTable& table, int field) { return table.number<std::uint8_t>(field) != 0; }

struct Operator {
  Operator(const FlatTable& model, const FlatTable& table)
      : inputs(table.numbers<std::int32_t>(OperatorField::inputs)),
        outputs(table.numbers<std::int32_t>(OperatorField::outputs)),
        options(table.table(OperatorField::options)),
        custom_options(table.bytes(OperatorField::custom_options)) {
    const FlatTable entry =
        model.element(ModelField::operator_codes, table.number<std::uint32_t>(OperatorField::code_index));
    // Old files have only the short code, which stops at 127.
    code = static_cast<Code>(std::max<std::int32_t>(entry.number<std::uint8_t>(CodeField::short_code),
                                                    entry.number<std::int32_t>(CodeField::code)));
    custom_name = entry.bytes(CodeField::custom_name);
  }

  std::int32_t input(std::size_t index) const {
    if (index >= inputs.size()) refuse_network("it has too few inputs");
    return inputs[index];
  }

  std::string name() const {
    switch (code) {
      case Code::add: return "ADD";
      case Code::average_pool: return "AVERAGE_POOL_2D";
      case Code::convolution: return "CONV_2D";
      case Code::depthwise: return "DEPTHWISE_CONV_2D";
      case Code::dequantize: return "DEQUANTIZE";
      case Code::logistic: return "LOGISTIC";
      case Code::multiply: return "MUL";
      case Code::relu: return "RELU";
      case Code::bilinear: return "RESIZE_BILINEAR";
      case Code::custom: return excerpt(custom_name);
      case Code::mean: return "MEAN";
      case Code::hard_swish: return "HARD_SWISH";
    }
    return fmt::format("built-in code {}", static_cast<int>(code));
  }

  Integers inputs;
  Integers outputs;
  FlatTable options;
  std::string_view custom_options;
  Code code;
  std::string_view custom_name;
};

std::int32_t only_input(const FlatTable& graph) {
  const Integers inputs = graph.numbers<std::int32_t>(GraphField::inputs);
  if (inputs.size() != 1) refuse_network("it does not have exactly one input");
  return inputs[0];
}

NetworkBuilder builder_for(const FlatTable& input) {
  const Integers shape = input.numbers<std::int32_t>(TensorField::shape);
  if (choice<Type>(input, TensorField::type) != Type::float32 || shape.size() != 4)
    refuse_network("its input is not a picture of 32-bit floats");
  return {shape[3], {shape[2], shape[1]}};
}

class Reader {
 public:
  explicit Reader(const FlatTable& model)
      : model_(model),
        graph_(model.element(ModelField::graphs, 0)),
        builder_(builder_for(tensor(only_input(graph_)))),
        pictures_{{only_input(graph_), 0}} {}

  Network read() && {
    // A layer comes with up to two operators that unpack its weights.
    const std::size_t count = graph_.count(GraphField::operators);
    if (count > std::size_t{3} * Network::max_layers) refuse_network("it has too many operators");
    for (std::size_t index = 0; index < count; ++index) {
      const Operator op(model_, graph_.element(GraphField::operators, index));
      try {
        if (op.outputs.size() != 1) refuse_network("it does not have exactly one result");
        if (op.code == Code::dequantize) {
          packed_as_[op.outputs[0]] = op.input(0);
        } else {
          const TensorId result = read_operator(op);
          pictures_[op.outputs[0]] = result;
        }
      } catch (const Error& error) {
        refuse_network(fmt::format("operator {}, {}: {}", index + 1, op.name(), error.what()));
      }
    }
    for (const std::int32_t output : graph_.numbers<std::int32_t>(GraphField::outputs))
      builder_.name_output(std::string(tensor(output).bytes(TensorField::name)), picture(output));
    return std::move(builder_).finish();
  }

 private:
  TensorId read_operator(const Operator& op) {
    const auto input = [&](std::size_t index) { return picture(op.input(index)); };
    switch (op.code) {
      case Code::convolution: return read_convolution<ConvolutionField>(op, Kind::convolution);
      case Code::depthwise: return read_convolution<DepthwiseField>(op, Kind::depthwise);
      case Code::mean: return read_mean(op);
      case Code::average_pool: return read_average_pool(op);
      case Code::bilinear: return read_bilinear(op);
      case Code::add:
        return fused(builder_.add({Kind::add, {input(0), input(1)}}), op, ArithmeticField::activation);
      case Code::multiply:
        return fused(builder_.multiply(input(0), input(1)), op, ArithmeticField::activation);
      case Code::relu: return builder_.activate(input(0), Activation::relu);
      case Code::hard_swish: return builder_.activate(input(0), Activation::hard_swish);
      case Code::logistic: return builder_.activate(input(0), Activation::sigmoid);
      default:
        if (op.code == Code::custom && op.custom_name == "Convolution2DTransposeBias")
          return read_transposed(op);
        refuse_network("it is not supported");
    }
  }

  TensorId fused(TensorId result, const Operator& op, int field) {
    const auto activation = choice<Fused>(op.options, field);
    require(activation == Fused::none || activation == Fused::relu, "activation");
    return builder_.activate(result, activation == Fused::relu ? Activation::relu : Activation::none);
  }

  /// The file's weights run by output channel, row, column and input channel. A depthwise layer has its
  /// channels in the last place.
  NetworkLayer weighted_layer(const Operator& op, Kind kind, int stride) const {
    const StoredTensor weights = constant(op.input(1));
    const auto [first, rows, columns, last] = weights.axes();
    require(rows == columns, "oblong window");
    const int channels = kind == Kind::depthwise ? last : first;
    const bool has_bias = op.inputs.size() > 2 && op.inputs[2] >= 0;
    return {.kind = kind,
            .inputs = {picture(op.input(0))},
            .channels = channels,
            .side = rows,
            .stride = stride,
            .pads_sparingly = true,
            .weights = weights.reordered({1, 2, 3, 0}),
            .bias = has_bias ? constant(op.inputs[2]).values : std::vector<float>(channels)};
  }

  template <class Field>
  TensorId read_convolution(const Operator& op, Kind kind) {
    const auto stride = op.options.number<std::int32_t>(WindowField::stride_x);
    require(op.options.number<std::int32_t>(WindowField::stride_y) == stride, "stride");
    require(op.options.number<std::int32_t>(Field::dilation_x, 1) == 1 &&
                op.options.number<std::int32_t>(Field::dilation_y, 1) == 1,
            "dilation");
    NetworkLayer layer = weighted_layer(op, kind, stride);
    require(layer.side == 1 || choice<Padding>(op.options, WindowField::padding) == Padding::same, "padding");
    return fused(builder_.add(std::move(layer)), op, Field::activation);
  }

  TensorId read_transposed(const Operator& op) {
    // MediaPipe stores a C struct: the padding, which a window as large as its stride never needs, and both
    // strides.
    const Integers options = stored_numbers<std::int32_t>(op.custom_options);
    require(options.size() >= 3 && options[1] == options[2], "stride");
    require(std::all_of(options.begin() + 3, options.end(), [](int option) { return option == 0; }),
            "activation");
    return builder_.add(weighted_layer(op, Kind::transposed, options[1]));
  }

  TensorId read_mean(const Operator& op) {
    const Integers axes = integers(op.input(1));
    require(axes == Integers{1, 2} || axes == Integers{2, 1}, "choice of axes");
    require(flag(op.options, MeanField::keeps_axes), "dropping of axes");
    return builder_.add({Kind::mean, {picture(op.input(0))}});
  }

  TensorId read_average_pool(const Operator& op) {
    const TensorId input = picture(op.input(0));
    const Size size = builder_.size_of(input);
    const auto option = [&](int field) { return op.options.number<std::int32_t>(field); };
    const bool has_one_window =
        choice<Padding>(op.options, WindowField::padding) == Padding::valid ||
        (option(WindowField::stride_x) >= size.width && option(WindowField::stride_y) >= size.height);
    if (Size{option(PoolField::width), option(PoolField::height)} != size || !has_one_window)
      refuse_network("it is supported only over the whole picture");
    return fused(builder_.add({Kind::mean, {input}}), op, PoolField::activation);
  }

  TensorId read_bilinear(const Operator& op) {
    const TensorId input = picture(op.input(0));
    const Size size = builder_.size_of(input);
    require(integers(op.input(1)) == Integers{2 * size.height, 2 * size.width}, "scale");
    require(
        flag(op.options, BilinearField::aligns_centres) && !flag(op.options, BilinearField::aligns_corners),
        "alignment");
    return builder_.add({Kind::bilinear, {input}});
  }

  FlatTable tensor(std::int32_t index) const { return graph_.element(GraphField::tensors, index); }

  std::string_view data_of(const FlatTable& stored) const {
    return model_.element(ModelField::buffers, stored.number<std::uint32_t>(TensorField::buffer))
        .bytes(BufferField::data);
  }

  TensorId picture(std::int32_t index) const {
    const auto found = pictures_.find(index);
    if (found == pictures_.end())
      refuse_network(fmt::format("tensor {} is not the result of an earlier operator", index));
    return found->second;
  }

  Integers integers(std::int32_t index) const {
    const FlatTable stored = tensor(index);
    if (choice<Type>(stored, TensorField::type) != Type::int32)
      refuse_network(fmt::format("tensor {} does not hold 32-bit integers", index));
    return stored_numbers<std::int32_t>(data_of(stored));
  }

  StoredTensor constant(std::int32_t index) const {
    const auto packed = packed_as_.find(index);
    const FlatTable stored = tensor(packed != packed_as_.end() ? packed->second : index);
    const Integers shape = stored.numbers<std::int32_t>(TensorField::shape);
    StoredTensor result{.shape = {shape.begin(), shape.end()}};
    switch (choice<Type>(stored, TensorField::type)) {
      case Type::float32: result.values = stored_numbers<float>(data_of(stored)); break;
      case Type::float16:
        for (const std::uint16_t bits : stored_numbers<std::uint16_t>(data_of(stored)))
          result.values.push_back(from_half(bits));
        break;
      default: refuse_network(fmt::format("tensor {} does not hold 16-bit or 32-bit floats", index));
    }
    return result;
  }

  FlatTable model_;
  FlatTable graph_;
  NetworkBuilder builder_;
  std::map<std::int32_t, TensorId> pictures_;
  std::map<std::int32_t, std::int32_t> packed_as_;  ///< From a DEQUANTIZE's result to its input.
};

}  // namespace
}  // namespace reelay::tflite

namespace reelay {

Network parse_tflite(std::string_view bytes) {
  check_network_file_size(bytes.size());
  if (bytes.size() < 16 || bytes.substr(4, 4) != "TFL3") refuse_network("it is not a TensorFlow Lite file");
  // The verifier checks alignments only from the start of the bytes.
  const std::vector<std::uint8_t> aligned(bytes.begin(), bytes.end());
  flatbuffers::Verifier verifier(aligned.data(), aligned.size());
  return tflite::Reader(FlatTable::root(verifier, aligned.data())).read();
}

}  // namespace reelay
