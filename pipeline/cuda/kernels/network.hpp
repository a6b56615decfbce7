#pragma once

#include <array>

#include "filters/core/network/steps.hpp"
#include "filters/core/picture/plane_view.hpp"

// What the host tells the kernels of a network.
namespace reelay::cuda {

/// Each step has the arena, which stays where it is. Only the first and the last have planes, so the others
/// are never retargeted.
struct NetworkViews {
  float* arena = nullptr;
  std::array<PlaneView, StemStep::planes> planes;
  bool operator==(const NetworkViews&) const = default;
};

template <class Step>
struct StepLaunch {
  NetworkViews views;
  const float* weights = nullptr;
  Step step;
  int tile_height = 0;  ///< Of a block's results.
};

/// A warp has two rows of a tile, and so whole squares of a pool.
inline constexpr int network_tile_width = 16;
inline constexpr int most_block_step_threads = 416;
inline constexpr int gate_threads = GateStep::most_sums / 4;

const void* stem_kernel();
/// A thread makes 1, 2 or 4 `quads` of channels for one pixel.
const void* block_kernel(const Operand& input, int quads);
const void* gate_kernel();
const void* output_kernel();

}  // namespace reelay::cuda
