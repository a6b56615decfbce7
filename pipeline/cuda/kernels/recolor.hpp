#pragma once

#include "filters/core/passes/body.hpp"
#include "filters/core/passes/color_body.hpp"
#include "pipeline/cuda/kernels/kernel.hpp"

// What the host tells the kernel of colour bodies.
// NOLINTBEGIN(*-avoid-c-arrays)
namespace reelay::cuda {

/// A block's part of the picture, in luma pixels.
inline constexpr Size recolor_tile{64, 32};
inline constexpr int recolor_threads = 128;

/// The part of a job that may change with every frame.
struct RecolorViews {
  DevicePlane inputs[3];
  DevicePlane outputs[3];  ///< Grey has only the first.
  bool operator==(const RecolorViews&) const = default;
};

struct ColorCall {
  int body = 0;  ///< Its number.
  const float* table = nullptr;
  PackedSettings settings;
};

/// The kernel's one parameter.
struct RecolorLaunch {
  RecolorViews views;
  RgbCoding coding;
  int call_count = 0;
  ColorCall calls[4];
  ColorCall luma_calls[4];  ///< Where chroma is computed apart.
  const float* curves[3]{};
};

const void* recolor_kernel(Point chroma_step);

}  // namespace reelay::cuda
// NOLINTEND(*-avoid-c-arrays)
