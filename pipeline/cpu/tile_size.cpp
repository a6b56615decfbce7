#include <algorithm>
#include <cstdlib>

#include "pipeline/cpu/tile.hpp"

namespace reelay {

Size cpu_tile_size(const BoundJob& bound) {
  constexpr int band = 16;  // The most rows or columns that a resample makes at once.
  const Job& job = *bound.job;
  const Size plane = bound.output().size;
  const auto split_evenly = [&](int widest) {
    return round_up(ceil_div(plane.width, ceil_div(plane.width, widest)), band);
  };
  const bool resamples = std::holds_alternative<Resample>(job.head);
  if (std::holds_alternative<Custom>(job.head)) return {split_evenly(512), 48};
  const bool turned = std::abs(bound.inputs[0].step) > std::abs(bound.inputs[0].pitch);
  if (!resamples && job.convolutions.empty() && turned) return {128, 256};
  if (!resamples && job.convolutions.empty()) return {split_evenly(2048), 16};

  Size limit{640, std::clamp(16 * job.halo().y, 64, 256)};
  if (resamples) {  // A shrink's work follows its input.
    const Size input = bound.inputs[0].size;
    limit.width = std::clamp(2 * limit.width * plane.width / input.width, band, limit.width);
    limit.height = std::clamp(2 * limit.height * plane.height / input.height, band, limit.height);
  }
  const int margins = 2 * round_up(job.halo().y, AxisWeights::group);
  return {split_evenly(limit.width), round_up(std::max(limit.height, 2 * margins), band) - margins};
}

}  // namespace reelay
