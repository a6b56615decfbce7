#include <flatbuffers/flatbuffers.h>

#include <map>

#include "filters/core/network/tflite_file.hpp"
#include "filters/core/network/tflite_format.hpp"
#include "tests/filters/models/helpers.hpp"

namespace reelay::tflite {
namespace {

using Kind = NetworkLayer::Kind;
using Integers = std::vector<std::int32_t>;
/// By field. All are stored in 32 bits, whose first byte serves where a field has only one.
using Options = std::map<int, std::int32_t>;
using testing::ElementsAre;

template <class T>
std::string packed(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

Options window(int stride, Options more = {}) {
  more.insert({{WindowField::stride_x, stride}, {WindowField::stride_y, stride}});
  return more;
}

/// A file whose input is tensor 0, and whose output is the last tensor.
class File {
 public:
  explicit File(const Integers& shape = {1, 4, 6, 2}) { tensor(shape, Type::float32, ""); }

  int tensor(const Integers& shape, Type type, const std::string& data) {
    tensors_.push_back({shape, type, data});
    return static_cast<int>(tensors_.size()) - 1;
  }
  int floats(const Integers& shape, const std::vector<float>& values) {
    return tensor(shape, Type::float32, packed(values));
  }
  int pair(int first, int second) { return tensor({2}, Type::int32, packed(Integers{first, second})); }

  /// Returns its result.
  int add(Code code, const Integers& inputs, const Options& options = {},
          const std::string& custom_name = "") {
    operators_.push_back({code, inputs, floats({}, {}), options, custom_name});
    return operators_.back().output;
  }

  std::string bytes() const {
    flatbuffers::FlatBufferBuilder builder;
    const auto table = [&](const Options& numbers, const std::map<int, flatbuffers::uoffset_t>& parts) {
      const flatbuffers::uoffset_t start = builder.StartTable();
      for (const auto& [field, value] : numbers)
        builder.AddElement(flatbuffers::FieldIndexToOffset(field), value);
      for (const auto& [field, part] : parts)
        builder.AddOffset(flatbuffers::FieldIndexToOffset(field), Table(part));
      return Table(builder.EndTable(start));
    };
    const auto list = [&](const auto& items) { return builder.CreateVector(items).o; };
    const auto text = [&](const std::string& bytes) { return builder.CreateString(bytes).o; };

    std::vector<Table> buffers, tensors, codes, operators;
    for (const auto& [shape, type, data] : tensors_) {
      const int index = static_cast<int>(tensors.size());
      buffers.push_back(table({}, {{BufferField::data, text(data)}}));
      tensors.push_back(table({{TensorField::type, static_cast<int>(type)}, {TensorField::buffer, index}},
                              {{TensorField::shape, list(shape)}, {TensorField::name, text("t")}}));
    }
    for (const auto& [code, inputs, output, options, custom_name] : operators_) {
      const int index = static_cast<int>(codes.size());
      codes.push_back(
          table({{CodeField::code, static_cast<int>(code)}}, {{CodeField::custom_name, text(custom_name)}}));
      operators.push_back(table({{OperatorField::code_index, index}},
                                {{OperatorField::inputs, list(inputs)},
                                 {OperatorField::outputs, list(Integers{output})},
                                 {OperatorField::options, table(options, {}).o},
                                 {OperatorField::custom_options, text(packed(Integers{1, 2, 2}))}}));
    }
    const Table graph =
        table({}, {{GraphField::tensors, list(tensors)},
                   {GraphField::inputs, list(Integers{0})},
                   {GraphField::outputs, list(Integers{static_cast<int>(tensors.size()) - 1})},
                   {GraphField::operators, list(operators)}});
    builder.Finish(table({}, {{ModelField::operator_codes, list(codes)},
                              {ModelField::graphs, list(std::vector{graph})},
                              {ModelField::buffers, list(buffers)}}),
                   "TFL3");
    return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
  }

  Network operator()() const { return parse_tflite(bytes()); }

 private:
  using Table = flatbuffers::Offset<void>;
  struct Tensor {
    Integers shape;
    Type type;
    std::string data;
  };
  struct Operator {
    Code code;
    Integers inputs;
    int output;
    Options options;
    std::string custom_name;
  };

  std::vector<Tensor> tensors_;
  std::vector<Operator> operators_;
};

File with_every_operator() {
  File file;
  const int halves = file.tensor({2, 1, 1, 2}, Type::float16,
                                 packed(std::vector<std::uint16_t>{0x3c00, 0xc100, 0x0001, 0x7bff}));
  const int mixed =
      file.add(Code::convolution, {0, file.add(Code::dequantize, {halves}), file.floats({2}, {5, 6})},
               window(1, {{ConvolutionField::activation, static_cast<int>(Fused::relu)}}));
  const int small =
      file.add(Code::depthwise, {mixed, file.floats({1, 3, 3, 2}, counting(18)), -1}, window(2));
  const int mean = file.add(Code::mean, {small, file.pair(1, 2)}, {{MeanField::keeps_axes, 1}});
  const int scaled = file.add(Code::multiply, {small, file.add(Code::hard_swish, {mean})});
  const int large = file.add(Code::bilinear, {scaled, file.pair(4, 6)}, {{BilinearField::aligns_centres, 1}});
  const int sum = file.add(Code::add, {large, mixed});
  file.add(Code::logistic, {file.add(Code::custom, {sum, file.floats({1, 2, 2, 2}, counting(8))}, {},
                                     "Convolution2DTransposeBias")});
  return file;
}

File with_one_convolution(const Integers& shape, std::size_t weights, const Options& options = window(1)) {
  File file;
  file.add(Code::convolution, {0, file.floats(shape, counting(weights))}, options);
  return file;
}

TEST(TfliteFiles, GiveALayerForEachOperatorAndFusedActivation) {
  const Network network = with_every_operator()();
  EXPECT_EQ(network.input_size, (Size{6, 4}));
  ASSERT_THAT(kinds_of(network),
              ElementsAre(Kind::convolution, Kind::activation, Kind::depthwise, Kind::mean, Kind::activation,
                          Kind::multiply, Kind::bilinear, Kind::add, Kind::transposed, Kind::activation));
  EXPECT_THAT(network.layers[0].weights, ElementsAre(1, 0x1p-24, -2.5, 65504));
  EXPECT_THAT(network.layers[0].bias, ElementsAre(5, 6));
  EXPECT_EQ(network.layers[1].activation, Activation::relu);
  EXPECT_EQ(network.layers[2].weights, counting(18));
  EXPECT_THAT(network.layers[7].inputs, ElementsAre(7, 2));
  EXPECT_EQ(network.layers[8].channels, 1);
  EXPECT_THAT(network.outputs, ElementsAre(testing::FieldsAre("t", 10)));
}

TEST(TfliteFiles, HaveTheirWeightsPutByRowColumnInputAndOutput) {
  const NetworkLayer layer = with_one_convolution({4, 3, 3, 2}, 72, window(2))().layers.at(0);
  EXPECT_EQ(std::tuple(layer.channels, layer.side, layer.stride, layer.pads_sparingly),
            std::tuple(4, 3, 2, true));
  for (int tap = 0; tap < 9; ++tap) {
    for (int in = 0; in < 2; ++in) {
      for (int out = 0; out < 4; ++out)
        EXPECT_EQ(layer.weights.at((tap * 2 + in) * 4 + out), (out * 9 + tap) * 2 + in);
    }
  }
}

TEST(TfliteFiles, MayPoolTheWholePictureForAMean) {
  const auto pooling = [](int width) {
    File file;
    file.add(Code::average_pool, {0},
             window(1, {{WindowField::padding, static_cast<int>(Padding::valid)},
                        {PoolField::width, width},
                        {PoolField::height, 4}}));
    return file;
  };
  EXPECT_THAT(kinds_of(pooling(6)()), ElementsAre(Kind::mean));
  EXPECT_THAT(pooling(3), is_refused_for("only over the whole picture"));
}

TEST(TfliteFiles, AreRefusedWhereverTheyAreCut) {
  const std::string bytes = with_every_operator().bytes();
  constexpr std::size_t unread_end = 16;  // The input's buffer, which is empty.
  for (std::size_t size = 0; size < bytes.size() - unread_end; ++size) {
    EXPECT_THAT([&] { parse_tflite(bytes.substr(0, size)); },
                is_refused_for(size < 16 ? "not a TensorFlow Lite file" : "cut short"))
        << size;
  }
}

TEST(TfliteFiles, NameTheOperatorOrOptionThatIsNotSupported) {
  File built_in;
  built_in.add(Code{25}, {built_in.add(Code::relu, {0})});
  EXPECT_THAT(built_in, is_refused_for("operator 2, built-in code 25: it is not supported"));
  File custom;
  custom.add(Code::custom, {0}, {}, "MaxUnpooling2D");
  EXPECT_THAT(custom, is_refused_for("'MaxUnpooling2D': it is not supported"));
  File quantised;
  quantised.add(Code::convolution, {0, quantised.tensor({1, 1, 1, 2}, Type{9}, "ab")}, window(1));
  EXPECT_THAT(quantised, is_refused_for("does not hold 16-bit or 32-bit floats"));

  for (const auto& [cause, options] : std::map<std::string, Options>{
           {"its dilation", window(1, {{ConvolutionField::dilation_x, 2}})},
           {"its activation", window(1, {{ConvolutionField::activation, 3}})},
           {"its padding", window(1, {{WindowField::padding, static_cast<int>(Padding::valid)}})},
           {"a stride of 0", window(0)}})
    EXPECT_THAT(with_one_convolution({1, 3, 3, 2}, 18, options), is_refused_for(cause));
}

TEST(TfliteFiles, WithImpossibleSizesOrIndicesAreRefused) {
  EXPECT_THAT(with_one_convolution({65536, 65536, 65536, 65536}, 0),
              is_refused_for("0 weights for a shape of"));
  EXPECT_THAT(with_one_convolution({1, 7, 7, 2}, 98), is_refused_for("a side of 7"));
  EXPECT_THAT(File({1, 1 << 30, 1 << 30, 3}), is_refused_for("a picture of"));
  EXPECT_THAT(File({1, 4, 4, -1}), is_refused_for("-1 channels"));
  for (const int index : {-2, 1000}) {
    File file;
    file.add(Code::convolution, {0, index}, window(1));
    EXPECT_THAT(file, is_refused_for("structure is damaged"));
  }

  std::string bytes = with_one_convolution({1, 1, 1, 2}, 2).bytes();
  const std::size_t weights_length = bytes.find(packed(Integers{8}) + packed(counting(2)));
  bytes.replace(weights_length, 4, packed(Integers{0x7ffffff0}));
  EXPECT_THAT([&] { parse_tflite(bytes); }, is_refused_for("structure is damaged"));
}

}  // namespace
}  // namespace reelay::tflite
