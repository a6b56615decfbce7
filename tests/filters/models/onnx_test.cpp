#include <onnx.pb.h>

#include <limits>

#include "filters/core/network/onnx_file.hpp"
#include "tests/filters/models/helpers.hpp"

namespace reelay::onnx_test {
namespace {

using Kind = NetworkLayer::Kind;
using Integers = std::vector<std::int64_t>;
using testing::ElementsAre;

void set(onnx::NodeProto& node, const std::string& name, const Integers& values) {
  onnx::AttributeProto& attribute = *node.add_attribute();
  attribute.set_name(name);
  attribute.mutable_ints()->Add(values.begin(), values.end());
  attribute.set_i(values[0]);
}

void set_text(onnx::NodeProto& node, const std::string& name, const std::string& text) {
  onnx::AttributeProto& attribute = *node.add_attribute();
  attribute.set_name(name);
  attribute.set_s(text);
}

/// A file whose input is "in", and whose output is the last node's.
class File {
 public:
  explicit File(const Integers& shape = {1, 2, 4, 6}) {
    onnx::ValueInfoProto& input = *graph().add_input();
    input.set_name("in");
    auto& tensor = *input.mutable_type()->mutable_tensor_type();
    tensor.set_elem_type(onnx::TensorProto::FLOAT);
    for (const std::int64_t length : shape) tensor.mutable_shape()->add_dim()->set_dim_value(length);
    graph().add_output();
  }

  onnx::TensorProto& constant(const std::string& name, const Integers& shape,
                              const std::vector<float>& values) {
    onnx::TensorProto& tensor = *graph().add_initializer();
    tensor.set_name(name);
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    tensor.mutable_dims()->Add(shape.begin(), shape.end());
    tensor.set_raw_data(values.data(), values.size() * sizeof(float));
    return tensor;
  }

  onnx::NodeProto& node(const std::string& type, const std::vector<std::string>& inputs,
                        const std::string& output = "out") {
    onnx::NodeProto& added = *graph().add_node();
    added.set_op_type(type);
    for (const std::string& input : inputs) added.add_input(input);
    added.add_output(output);
    graph().mutable_output(0)->set_name(output);
    return added;
  }

  onnx::NodeProto& convolution(const Integers& shape, const std::vector<float>& weights) {
    constant("weights", shape, weights);
    return node("Conv", {"in", "weights"});
  }

  std::string bytes() const { return model_.SerializeAsString(); }
  Network operator()() const { return parse_onnx(bytes()); }

 private:
  onnx::GraphProto& graph() { return *model_.mutable_graph(); }

  onnx::ModelProto model_;
};

File with_every_operator() {
  File file;
  file.constant("mix", {2, 2, 1, 1}, counting(4));
  file.constant("window", {2, 1, 3, 3}, counting(18));
  file.constant("bias", {2}, {5, 6});
  file.constant("scales", {4}, {1, 1, 2, 2});
  file.node("Conv", {"in", "mix", "bias"}, "mixed");
  onnx::NodeProto& depthwise = file.node("Conv", {"mixed", "window"}, "spread");
  set(depthwise, "group", {2});
  set(depthwise, "pads", {1, 1, 1, 1});
  file.node("Relu", {"spread"}, "positive");
  onnx::NodeProto& pool = file.node("MaxPool", {"positive"}, "small");
  set(pool, "kernel_shape", {2, 2});
  set(pool, "strides", {2, 2});
  onnx::NodeProto& nearest = file.node("Resize", {"small", "", "scales"}, "blocky");
  set_text(nearest, "coordinate_transformation_mode", "asymmetric");
  set_text(nearest, "nearest_mode", "floor");
  set_text(file.node("Resize", {"small", "", "scales"}, "smooth"), "mode", "linear");
  file.node("Add", {"blocky", "smooth"}, "sum");
  file.node("GlobalAveragePool", {"sum"}, "mean");
  file.node("Mul", {"mean", "sum"}, "scaled");
  set(file.node("Transpose", {"scaled"}, "interleaved"), "perm", {0, 2, 3, 1});
  file.node("Reshape", {"interleaved", "shape"}, "flat");
  file.node("Sigmoid", {"flat"}, "score");
  return file;
}

TEST(OnnxFiles, GiveALayerForEachOperatorThatComputes) {
  const Network network = with_every_operator()();
  EXPECT_EQ(network.input_size, (Size{6, 4}));
  EXPECT_EQ(network.input_channels, 2);
  ASSERT_THAT(kinds_of(network),
              ElementsAre(Kind::convolution, Kind::depthwise, Kind::activation, Kind::max_pool, Kind::nearest,
                          Kind::bilinear, Kind::add, Kind::mean, Kind::multiply, Kind::activation));
  EXPECT_THAT(network.layers[0].bias, ElementsAre(5, 6));
  EXPECT_THAT(network.layers[1].bias, ElementsAre(0, 0));
  EXPECT_THAT(network.layers[1].weights,
              ElementsAre(0, 9, 1, 10, 2, 11, 3, 12, 4, 13, 5, 14, 6, 15, 7, 16, 8, 17));
  EXPECT_THAT(network.layers[8].inputs, ElementsAre(7, 8)) << "the single pixel comes second";
  EXPECT_EQ(network.layers[9].activation, Activation::sigmoid);
  EXPECT_THAT(network.outputs, ElementsAre(testing::FieldsAre("score", 10)));
}

TEST(OnnxFiles, HaveTheirWeightsPutByRowColumnInputAndOutput) {
  File file;
  onnx::NodeProto& node = file.convolution({4, 2, 3, 3}, counting(72));
  set(node, "pads", {1, 1, 1, 1});
  set(node, "strides", {2, 2});
  const NetworkLayer layer = file().layers.at(0);
  EXPECT_EQ(std::tuple(layer.channels, layer.side, layer.stride, layer.pads_sparingly),
            std::tuple(4, 3, 2, false));
  for (int tap = 0; tap < 9; ++tap) {
    for (int in = 0; in < 2; ++in) {
      for (int out = 0; out < 4; ++out)
        EXPECT_EQ(layer.weights.at((tap * 2 + in) * 4 + out), (out * 2 + in) * 9 + tap);
    }
  }
}

TEST(OnnxFiles, MayListTheirWeightsAsNumbers) {
  File file;
  onnx::TensorProto& weights = file.constant("weights", {1, 2, 1, 1}, {});
  weights.clear_raw_data();
  weights.add_float_data(3);
  weights.add_float_data(4);
  file.node("Conv", {"in", "weights"});
  EXPECT_THAT(file().layers.at(0).weights, ElementsAre(3, 4));
}

TEST(OnnxFiles, AreRefusedWhereverTheyAreCut) {
  const std::string bytes = with_every_operator().bytes();
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THAT([&] { parse_onnx(bytes.substr(0, size)); }, is_refused_for("not a whole one")) << size;
}

TEST(OnnxFiles, NameTheOperatorOrAttributeThatIsNotSupported) {
  File file;
  file.node("Relu", {"in"}, "positive");
  file.node("Soft\x1bmax", {"positive"});
  EXPECT_THAT(file, is_refused_for("operator 2, 'Soft\\x1bmax': it is not supported"));

  for (const auto& [name, values] : std::vector<std::pair<std::string, Integers>>{{"dilations", {2, 2}},
                                                                                  {"strides", {3, 3}},
                                                                                  {"strides", {1, 2}},
                                                                                  {"pads", {1, 1, 1, 1}},
                                                                                  {"group", {3}}}) {
    File odd;
    set(odd.convolution({1, 2, 1, 1}, {1, 1}), name, values);
    EXPECT_THAT(odd, is_refused_for("'" + name + "' is not supported"));
  }
}

TEST(OnnxFiles, WithImpossibleWeightsAreRefused) {
  const auto with_weights = [](const Integers& shape, const std::vector<float>& weights) {
    File file;
    file.convolution(shape, weights);
    return file;
  };
  constexpr std::int64_t huge = std::int64_t{1} << 32;
  EXPECT_THAT(with_weights({huge, huge, 1, 1}, {}), is_refused_for("0 weights for a shape of"));
  EXPECT_THAT(with_weights({-1, -2, 1, 1}, {1, 1}), is_refused_for("for a shape of -1x-2x1x1"));
  EXPECT_THAT(with_weights({1, 2}, {1, 1}), is_refused_for("2 axes"));
  EXPECT_THAT(with_weights({1, 3, 1, 1}, {1, 1, 1}), is_refused_for("3 weights, and needs 2"));
  EXPECT_THAT(with_weights({300, 2, 1, 1}, counting(600)), is_refused_for("300 channels"));
  EXPECT_THAT(with_weights({1, 2, 1, 1}, {1, std::numeric_limits<float>::infinity()}),
              is_refused_for("not a finite number"));
  EXPECT_THAT(File({1, 2, huge, 6}), is_refused_for("too large"));
}

TEST(OnnxFiles, ThatWouldTakeEndlessMemoryAreRefused) {
  File deep;
  for (int i = 0; i <= Network::max_layers; ++i) deep.node("Relu", {"in"});
  EXPECT_THAT(deep, is_refused_for("more than 512 layers"));

  File shared({1, 256, 4, 4});
  shared.constant("weights", {256, 256, 1, 1}, counting(65536));
  for (int i = 0; i < 20; ++i) shared.node("Conv", {"in", "weights"});
  EXPECT_THAT(shared, is_refused_for("more than 1048576 weights"));

  File growing;
  growing.constant("scales", {4}, {1, 1, 2, 2});
  for (int i = 0; i < 40; ++i) set_text(growing.node("Resize", {"in", "", "scales"}, "in"), "mode", "linear");
  EXPECT_THAT(growing, is_refused_for("a picture of 24576x16384"));
}

TEST(OnnxFiles, WhoseLayersDoNotFitTogetherAreRefused) {
  File loop;
  loop.node("Relu", {"out"});
  EXPECT_THAT(loop, is_refused_for("'out' is not the result of an earlier operator"));

  File channels;
  channels.convolution({1, 2, 1, 1}, {1, 1});
  channels.node("Add", {"in", "out"}, "sum");
  EXPECT_THAT(channels, is_refused_for("2 and 1 channels"));

  File sizes;
  set(sizes.convolution({2, 2, 1, 1}, counting(4)), "strides", {2, 2});
  sizes.node("Add", {"in", "out"}, "sum");
  EXPECT_THAT(sizes, is_refused_for("differ in size"));
}

}  // namespace
}  // namespace reelay::onnx_test
