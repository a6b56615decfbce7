#pragma once

#include <array>

namespace reelay {

/// The window of a bicubic shrink that takes `step` inputs to a group of four outputs: 6 at 3:2, and 8 at
/// 2:1. Each output has `step` taps, and after `phases` outputs their weights repeat. Outputs and taps may
/// count on into the following groups.
struct SteadyShape {
  static constexpr int group = 4;

  constexpr int begin(int output) const { return step * output / group; }
  constexpr int span(int groups = 1) const { return begin(groups * group - 1) + step; }
  constexpr int phases() const { return step % group == 0 ? 1 : 2; }
  constexpr bool counts(int output, int tap) const {
    return tap >= begin(output) && tap < begin(output) + step;
  }
  /// Where the weight of such a tap is in `SteadyGroups`.
  constexpr int place(int output, int tap) const { return output % phases() * step + tap - begin(output); }

  int step = 0;
};

/// The groups of an axis whose windows have a `SteadyShape`, which spares them all zeros, loops and tables.
struct SteadyGroups {
  constexpr bool has(int group) const {
    return static_cast<unsigned>(group - first) < static_cast<unsigned>(count);
  }

  int first = 0;
  int count = 0;
  int origin = 0;  ///< Where the window of group 0 would start.
  int step = 0;
  std::array<float, 12> weights{};
};

}  // namespace reelay
