#pragma once

#include <string_view>

#include "filters/core/passes/body.hpp"
#include "pipeline/cuda/kernels/kernel.hpp"

// What the host tells the kernel of a filter's body.
// NOLINTBEGIN(*-avoid-c-arrays)
namespace reelay::cuda {

/// A block's part of the plane.
inline constexpr Size body_tile{64, 24};
/// A thread's part of that.
inline constexpr Size body_patch{4, 4};
inline constexpr int body_threads = static_cast<int>(body_tile.area() / body_patch.area());

/// The part of a call that may change with every frame.
struct BodyViews {
  DevicePlane inputs[max_body_inputs];
  DevicePlane outputs[max_body_outputs];  ///< Empty if the call rests.
  FramePosition position;
  float value = 0;
  bool operator==(const BodyViews&) const = default;
};

struct BodyCall {
  BodyViews views;
  const float* table = nullptr;
  PackedSettings settings;
};

/// The kernel's one parameter.
struct BodyLaunch {
  TileGrid grid;
  BodyCall calls[TileGrid::max_jobs];
};

const void* body_kernel(std::string_view body);

}  // namespace reelay::cuda
// NOLINTEND(*-avoid-c-arrays)
