#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "filters/core/picture/geometry.hpp"

namespace reelay {

enum class Activation : std::uint8_t { none, relu, hard_swish, sigmoid };

/// 0 is a network's input, and `i + 1` the result of its layer `i`.
using TensorId = int;

/// One operator of a network, whichever kind of file it came from. It fits pictures of any size.
struct NetworkLayer {
  enum class Kind : std::uint8_t {
    convolution,  ///< Weights by row, column, input channel and output channel.
    depthwise,    ///< Weights by row, column and channel.
    transposed,   ///< With a side and stride of 2. Weights as for a convolution.
    activation,
    mean,      ///< Of each channel, over the whole picture.
    max_pool,  ///< Of 2 by 2.
    nearest,   ///< To twice the size.
    bilinear,  ///< To twice the size, with the pixels' centres aligned.
    add,
    multiply,  ///< The second input may be a single pixel.
  };

  Kind kind = Kind::convolution;
  std::vector<TensorId> inputs;  ///< Earlier ones: two for `add` and `multiply`, or else one.
  int channels = 0;              ///< Of the result.

  // Of the three kinds that have weights. A result has the input's size over the stride, rounded up.
  int side = 1;  ///< Odd, unless it is transposed.
  int stride = 1;
  /// Zeros are added only as far as needed, and the odd one at the far end, as TensorFlow does. Otherwise
  /// half of the side is added all around.
  bool pads_sparingly = false;
  std::vector<float> weights;
  std::vector<float> bias;  ///< One for each channel.

  Activation activation = Activation::none;  ///< Of that kind alone.
};

/// A small convolutional network. Its readers have checked that inputs, channels and weights agree.
struct Network {
  static constexpr int max_layers = 512;
  static constexpr int max_channels = 256;
  static constexpr int max_side = 5;

  struct Output {
    std::string name;
    TensorId tensor = 0;
  };

  int channels_of(TensorId tensor) const {
    return tensor == 0 ? input_channels : layers[tensor - 1].channels;
  }

  int input_channels = 3;
  Size input_size;  ///< As the file has it.
  std::vector<NetworkLayer> layers;
  std::vector<Output> outputs;
};

}  // namespace reelay
