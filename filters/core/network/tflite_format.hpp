#pragma once

#include <cstdint>

// The numbers that TensorFlow Lite's file format gives to the fields and values that Reelay reads.
namespace reelay::tflite {

struct ModelField {
  static constexpr int operator_codes = 1, graphs = 2, buffers = 4;
};
struct CodeField {
  static constexpr int short_code = 0, custom_name = 1, code = 3;
};
struct GraphField {
  static constexpr int tensors = 0, inputs = 1, outputs = 2, operators = 3;
};
struct TensorField {
  static constexpr int shape = 0, type = 1, buffer = 2, name = 3;
};
struct BufferField {
  static constexpr int data = 0;
};
struct OperatorField {
  static constexpr int code_index = 0, inputs = 1, outputs = 2, options = 4, custom_options = 5;
};

/// What the options of convolutions and pools begin with.
struct WindowField {
  static constexpr int padding = 0, stride_x = 1, stride_y = 2;
};
struct ConvolutionField {
  static constexpr int activation = 3, dilation_x = 4, dilation_y = 5;
};
struct DepthwiseField {
  static constexpr int activation = 4, dilation_x = 5, dilation_y = 6;
};
struct PoolField {
  static constexpr int width = 3, height = 4, activation = 5;
};
struct ArithmeticField {
  static constexpr int activation = 0;
};
struct MeanField {
  static constexpr int keeps_axes = 0;
};
struct BilinearField {
  static constexpr int aligns_corners = 2, aligns_centres = 3;
};

enum class Code : std::int32_t {
  add = 0,
  average_pool = 1,
  convolution = 3,
  depthwise = 4,
  dequantize = 6,
  logistic = 14,
  multiply = 18,
  relu = 19,
  bilinear = 23,
  custom = 32,
  mean = 40,
  hard_swish = 117,
};
enum class Type : std::int8_t { float32 = 0, float16 = 1, int32 = 2 };
enum class Padding : std::int8_t { same = 0, valid = 1 };
enum class Fused : std::int8_t { none = 0, relu = 1 };

}  // namespace reelay::tflite
