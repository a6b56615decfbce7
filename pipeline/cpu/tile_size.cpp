#include <algorithm>
#include <cstdlib>

#include "pipeline/cpu/bodies.hpp"
#include "pipeline/cpu/recolor.hpp"
#include "pipeline/cpu/tile.hpp"

namespace reelay {
namespace {

constexpr int widest_vector = 16;
/// Rows that make whole bands of a resample, with any instruction set.
constexpr int whole_bands = 48;

/// The fastest that leave work for several threads, with any halo.
Size largest_tile(const BoundJob& bound) {
  const Job& job = *bound.job;
  if (std::holds_alternative<Custom>(job.head)) return {widest_body_tile, 48};
  if (std::holds_alternative<Recolor>(job.head)) return recolor_tile;
  const PlaneView& input = bound.inputs[0];
  const bool resamples = std::holds_alternative<Resample>(job.head);
  if (!resamples && job.convolutions.empty()) {
    const bool turned = std::abs(input.step) > std::abs(input.pitch);
    return turned ? Size{256, 1024} : Size{2048, 64};
  }
  const Size tile{1440, std::clamp(24 * job.halo().y, 2 * whole_bands, 256)};
  if (!resamples) return tile;
  // A shrink's work follows its input.
  const Size plane = bound.output().size;
  return {std::clamp(2 * tile.width * plane.width / input.size.width, widest_vector, tile.width),
          std::clamp(2 * tile.height * plane.height / input.size.height, widest_vector, tile.height)};
}

}  // namespace

Size cpu_tile_size(const BoundJob& bound, int threads) {
  const Size plane = bound.output().size;
  Size limit = largest_tile(bound);
  limit = {std::min(limit.width, plane.width), std::min(limit.height, plane.height)};
  const auto columns = [&] { return ceil_div(plane.width, limit.width); };
  while (columns() * ceil_div(plane.height, limit.height) < threads && limit.area() > 512 * whole_bands) {
    int& side = limit.width > 5 * limit.height ? limit.width : limit.height;
    side = ceil_div(side, 2);
  }
  const bool resamples = std::holds_alternative<Resample>(bound.job->head);
  const int width = round_up(ceil_div(plane.width, columns()), widest_vector);
  // Rows flow through a tile, so its height only shares out the work, and each costs a halo.
  if (threads == 1 && (resamples || !bound.job->convolutions.empty())) return {width, plane.height};
  const int margins = 2 * round_up(bound.job->halo().y, AxisWeights::group);
  const int rows_at_once = resamples ? whole_bands : widest_vector;
  return {width, round_up(std::max(limit.height, 2 * margins), rows_at_once) - margins};
}

}  // namespace reelay
