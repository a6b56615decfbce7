#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "tests/support/lone_network.hpp"
#include "tests/support/models_folder.hpp"
#include "tests/support/network_model.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

using LayerKind = NetworkLayer::Kind;

std::vector<float> random_floats(std::minstd_rand& random, std::int64_t count, float least, float most) {
  std::vector<float> values(count);
  for (float& value : values) value = std::lerp(least, most, static_cast<float>(random() % 10'000) / 10'000);
  return values;
}

/// Builds a network with random weights.
struct Sketch {
  TensorId put(NetworkLayer layer) {
    if (layer.channels == 0) layer.channels = network.channels_of(layer.inputs[0]);
    network.layers.push_back(std::move(layer));
    return static_cast<TensorId>(network.layers.size());
  }

  TensorId weigh(LayerKind kind, TensorId input, int channels, Activation after = {}, int side = 1,
                 int stride = 1) {
    const int taps = side * side * (kind == LayerKind::depthwise ? 1 : network.channels_of(input));
    const float range = 2 / std::sqrt(static_cast<float>(taps));
    const TensorId sum = put({kind,
                              {input},
                              channels,
                              side,
                              stride,
                              pads_sparingly,
                              random_floats(random, std::int64_t{taps} * channels, -range, range),
                              random_floats(random, channels, -0.5F, 0.5F)});
    return after == Activation::none
               ? sum
               : put({.kind = LayerKind::activation, .inputs = {sum}, .activation = after});
  }

  TensorId gate(TensorId input) {
    const TensorId narrow =
        weigh(LayerKind::convolution, put({LayerKind::mean, {input}}), 7, Activation::relu);
    return weigh(LayerKind::convolution, narrow, network.channels_of(input), Activation::sigmoid);
  }

  void output(TensorId tensor) { network.outputs.push_back({std::to_string(tensor), tensor}); }

  bool pads_sparingly = false;
  Network network;
  std::minstd_rand random{1};
};

/// With all that the person model has, and channels that fill no whole group.
Network like_a_segmenter() {
  Sketch net{true};
  const TensorId stem = net.weigh(LayerKind::convolution, 0, 18, Activation::hard_swish, 3, 2);
  TensorId deep =
      net.weigh(LayerKind::depthwise, net.weigh(LayerKind::convolution, stem, 22, Activation::relu), 22,
                Activation::relu, 5, 2);
  deep = net.weigh(LayerKind::convolution, net.put({LayerKind::multiply, {deep, net.gate(deep)}}), 10);
  const TensorId wide =
      net.weigh(LayerKind::depthwise, net.weigh(LayerKind::convolution, deep, 70, Activation::hard_swish), 70,
                Activation::hard_swish, 5);
  deep = net.put({LayerKind::add, {net.weigh(LayerKind::convolution, wide, 10), deep}});
  const TensorId up =
      net.weigh(LayerKind::convolution,
                net.put({LayerKind::bilinear, {net.put({LayerKind::multiply, {deep, net.gate(deep)}})}}), 18);
  const TensorId joined = net.put(
      {LayerKind::add,
       {net.put({LayerKind::multiply, {stem, net.gate(net.put({LayerKind::add, {stem, up}}))}}), up}});
  const TensorId point = net.weigh(LayerKind::convolution, joined, 16, Activation::relu);
  const TensorId last =
      net.put({LayerKind::add, {point, net.weigh(LayerKind::depthwise, point, 16, Activation::relu, 3)}});
  net.output(net.weigh(LayerKind::transposed, last, 1, Activation::sigmoid, 2, 2));
  return net.network;
}

Network like_a_detector() {
  Sketch net;
  const auto unit = [&](TensorId input, int channels, Activation after) {
    return net.weigh(LayerKind::depthwise, net.weigh(LayerKind::convolution, input, channels), channels,
                     after, 3);
  };
  const TensorId first =
      unit(net.weigh(LayerKind::convolution, 0, 16, Activation::relu, 3, 2), 16, Activation::relu);
  const TensorId fine = unit(net.put({LayerKind::max_pool, {first}}), 64, Activation::relu);
  const TensorId coarse = unit(net.put({LayerKind::max_pool, {fine}}), 64, Activation::relu);
  for (const TensorId level :
       {unit(net.put({LayerKind::add, {fine, net.put({LayerKind::nearest, {coarse}})}}), 33,
             Activation::relu),
        coarse}) {
    net.output(unit(level, 1, Activation::sigmoid));
    net.output(unit(level, 4, Activation::none));
  }
  return net.network;
}

LoneNetwork alone(const Network& network, Size size) {
  std::vector<std::string> names;
  for (const Network::Output& output : network.outputs) names.push_back(output.name);
  return {compile_network(network, size, names), size};
}

class Networks : public OnProcessor {
 protected:
  void expect_the_model_s_results(const Network& network, Size size, float white = 1) {
    const std::vector<float> planes = random_floats(random_, 3 * size.area(), 0, white);
    const std::vector<double> wanted = model_outputs(network, size, planes);
    const LoneNetwork lone = alone(network, size);
    const std::vector<float> results = lone.run(*backend_, planes);
    ASSERT_EQ(results.size(), wanted.size());
    int wrong = 0;
    for (std::size_t i = 0; i < results.size(); ++i) wrong += std::abs(results[i] - wanted[i]) < 1e-4 ? 0 : 1;
    EXPECT_EQ(wrong, 0) << to_string(size);
    // With another number of threads, and beside CUDA another back end.
    EXPECT_TRUE(results == lone.run(*make_cpu_backend(1), planes)) << to_string(size);
  }

  std::minstd_rand random_{2};
};

TEST_P(Networks, GiveTheResultsOfTheirLayersInFloat64) {
  for (const Size size : {Size{8, 8}, {72, 40}, {24, 88}, {136, 56}}) {
    expect_the_model_s_results(like_a_segmenter(), size);
    expect_the_model_s_results(like_a_detector(), size);
  }
}

TEST_P(Networks, SoDoTheRealOnes) {
  SKIP_WITHOUT_MODELS();
  expect_the_model_s_results(*load_model(person_model()), {80, 48});
  Network detector = *load_model(face_model());
  std::erase_if(detector.outputs,
                [](const Network::Output& output) { return output.name.starts_with("kps"); });
  expect_the_model_s_results(detector, {96, 64}, 255);
}

REELAY_TEST_ON(every_processor(), Networks);

TEST(NetworkFusion, TakesAStepForEachPointwiseLayerOrGate) {
  const Network network = like_a_detector();
  std::vector<std::string> names;
  for (const Network::Output& output : network.outputs) names.push_back(output.name);
  // The stem, four units, one step for each level's heads, and the outputs.
  EXPECT_EQ(compile_network(network, {64, 64}, names).steps.size(), 8);
}

TEST(NetworkFusion, RefusesWhatItCannotExpress) {
  Sketch net;
  net.output(net.weigh(LayerKind::convolution, net.weigh(LayerKind::convolution, 0, 8, {}, 3), 8, {}, 3));
  EXPECT_THAT([&] { alone(net.network, {16, 16}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("not supported")));
}

}  // namespace
}  // namespace reelay::test
