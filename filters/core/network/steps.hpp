#pragma once

#include <array>

#include "filters/core/network/network.hpp"

// A network's fused steps, as plain data that a kernel can take. Each is one launch, or one parallel loop.
//
// A weighted sum starts with its bias and adds its taps in order, by multiply-adds. So both back ends give
// the same bits, although each arranges a tensor's floats in its own way.
namespace reelay {

/// Tensors and weights have room for whole groups of channels. The surplus weights are 0.
inline constexpr int channel_group = 16;

/// Floats in the network's arena.
struct Tensor {
  int offset = -1;
  Size size;
  int channels = 0;

  constexpr bool exists() const { return offset >= 0; }
  constexpr int pitch() const { return round_up(channels, channel_group); }
  bool operator==(const Tensor&) const = default;
};

/// What a step reads: `tensor * gate + addend`, of which the last two need not exist.
struct Operand {
  Tensor tensor;
  bool enlarged = false;  ///< The tensor is first brought to twice its size, bilinearly.
  Tensor gate;            ///< A single pixel.
  Tensor addend;
  bool addend_repeats = false;  ///< It has half the size, and each of its pixels counts for four.

  constexpr Size size() const {
    return enlarged ? Size{2 * tensor.size.width, 2 * tensor.size.height} : tensor.size;
  }
  constexpr bool is_plain() const { return !enlarged && !gate.exists() && !addend.exists(); }
  bool operator==(const Operand&) const = default;
};

/// Among the network's weights: a row of biases, and then a row for each tap.
struct Weights {
  int offset = 0;
  int taps = 0;  ///< 0 if the step lacks this layer. A multiple of 4 where taps are channels.
  int channels = 0;
  Activation activation = Activation::none;  ///< Only a gate may have a sigmoid.

  constexpr int pitch() const { return round_up(channels, channel_group); }
  constexpr int floats() const { return taps == 0 ? 0 : (1 + taps) * pitch(); }
};

/// The pixels that a convolution reads for one result. Beyond its input there are zeros.
struct Footprint {
  int side = 1;
  int stride = 1;
  Point padding;  ///< On the left and at the top.
  bool operator==(const Footprint&) const = default;
};

/// The first convolution, which reads three planes. Its taps go by row, column and plane.
struct StemStep {
  static constexpr int side = 3;
  static constexpr int planes = 3;

  Weights weights;
  Footprint footprint;
  Tensor result;
};

/// A convolution of 1 by 1, and perhaps a depthwise one that follows it without a trip through memory.
struct BlockStep {
  Operand input;
  Weights pointwise;
  Tensor residual;  ///< Is added at the end. Only without `depthwise`.

  Weights depthwise;
  Footprint footprint;
  bool adds_pointwise = false;  ///< To the depthwise result.

  Size size;
  Tensor result;  ///< Need not exist beside `pooled`.
  Tensor pooled;  ///< The largest of each 2 by 2 results. Only with `depthwise`.
};

/// The mean of each channel, through one or two dense layers.
struct GateStep {
  static constexpr int most_weights = 9 * 1024;
  static constexpr int most_sums = 2048;

  /// Pixels are dealt out in turn to this many sums, whose upper half is then added to the lower until one is
  /// left.
  constexpr int strands() const {
    int count = 128;
    while (count * round_up(input.tensor.channels, 4) > most_sums) count /= 2;
    return count;
  }

  Operand input;                  ///< A tensor, or the sum of two of one size.
  std::array<Weights, 2> layers;  ///< The second lies right after the first.
  Tensor result;
};

/// Where one channel of an output comes from, and where it lies in the plane of results.
struct OutputChannel {
  Tensor tensor;
  int channel = 0;
  int spread = 1;  ///< 2 after a transposed convolution: four channels then make 2 by 2 pixels.
  Activation activation = Activation::none;
  int top = 0;

  constexpr Size size() const { return {tensor.size.width * spread, tensor.size.height * spread}; }
  constexpr int channel_at(int x, int y) const { return channel + y % spread * spread + x % spread; }
};

struct OutputStep {
  int count = 0;
  std::array<OutputChannel, 24> channels;
};

}  // namespace reelay
