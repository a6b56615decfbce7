#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "filters/core/passes/steady_groups.hpp"

namespace reelay {

/// What each sample along one output axis takes from the input axis. Mirrored edges are folded in.
///
/// Neighbouring outputs are grouped and share one window of inputs, padded with zero weights, so that both
/// back ends load an input once for four multiply-adds.
struct AxisWeights {
  static constexpr int group = SteadyShape::group;

  /// The taps of a window outside which each output of its group has zeros. Neither list falls, and no output
  /// ends before the last begins. They hold for all groups but those at the edges: loops whose lengths differ
  /// from group to group cost more than the zeros that they would spare.
  struct Stairs {
    int first_group = 0;
    int end_group = 0;
    std::array<int, group> begins{};
    std::array<int, group> ends{};
  };

  /// One output's own window, where that is short.
  struct FourTaps {
    int first = 0;
    std::array<float, 4> weights{};
  };

  /// Outputs that have the same weights, on windows `step` inputs apart.
  struct EvenOutputs {
    int begin = 0;
    int end = 0;
    int step = 0;
  };

  int input_size = 0;
  int output_size = 0;
  int span = 0;            ///< The length of every window.
  std::vector<int> first;  ///< Where each group's window starts. Never falls; windows stay inside the input.
  std::vector<float> weights;  ///< Indexed by group, then tap, then output within the group.
  Stairs stairs;
  SteadyGroups steady_groups;
  std::vector<FourTaps> four_taps;  ///< The same weights for each output. Empty unless all fit.
  EvenOutputs even_outputs;         ///< Among those, around the middle.

  const float* window(int group_index) const {
    return &weights[static_cast<std::size_t>(group_index) * span * group];
  }
  bool is_identity() const;
  /// Whether a result can leave the range of the inputs.
  bool overshoots() const;
};

/// Output sample j is centred on input position `j * scale + offset`.
struct AxisMap {
  int input_size = 0;
  int output_size = 0;
  double scale = 1;
  double offset = 0;
};

/// Samples along one axis of a picture: one for every `step` luma pixels, the first at `offset`.
struct SampleGrid {
  int count = 0;
  int step = 1;
  double offset = 0;
};

/// Maps between two pictures whose pixel centres are aligned. An output pixel is `ratio` input pixels long,
/// and the output starts `origin` pixels into the input.
AxisMap map_axis(SampleGrid from, SampleGrid to, double ratio = 1, double origin = 0);

/// Normalised weights from `kernel`, a function of the distance in input samples that ends at `reach`.
AxisWeights sample_kernel(const AxisMap& map, double reach, const std::function<double(double)>& kernel);
AxisWeights nearest_weights(const AxisMap& map);
/// A symmetric kernel, given from its centre outwards, as a table.
AxisWeights convolution_weights(int size, std::span<const float> half_kernel);
/// One table that does the work of two.
AxisWeights compose(const AxisWeights& earlier, const AxisWeights& later);

}  // namespace reelay
