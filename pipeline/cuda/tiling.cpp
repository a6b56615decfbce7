#include "pipeline/cuda/tiling.hpp"

#include <algorithm>

#include "pipeline/cuda/kernel.hpp"

namespace reelay::cuda {
namespace {

/// The most input columns that `outputs` neighbouring outputs read, from a multiple of four.
int widest_input(const AxisWeights& axis, int outputs) {
  const int groups = static_cast<int>(axis.first.size());
  int widest = 0;
  for (int first = 0; first < groups; ++first) {
    const int last = std::min(first + outputs / AxisWeights::group, groups) - 1;
    widest = std::max(widest, axis.first[last] + axis.span - (axis.first[first] & -patch_side));
  }
  return round_up(widest, patch_side);
}

int buffer_floats(int width, int rows) { return round_up(rows, patch_side) * skewed_pitch(width); }

Tiling lay_out(const Job& job, Size tile, int longest_chunk) {
  const Point halo = job.halo();
  const Size region{tile.width + 2 * round_up(halo.x, patch_side),
                    tile.height + 2 * round_up(halo.y, patch_side)};
  Tiling tiling{.tile = tile,
                .second_buffer = buffer_floats(region.width, region.height) + 2 * buffer_margin};
  int second = 0;
  if (const auto* resample = std::get_if<Resample>(&job.head)) {
    const int columns = widest_input(resample->x, region.width);
    tiling.rounds = ceil_div(columns, longest_chunk);
    tiling.chunk = round_up(ceil_div(columns, tiling.rounds), patch_side);
    second = buffer_floats(region.height, tiling.chunk);
  } else if (const auto* mix = std::get_if<Mix>(&job.head); mix != nullptr && !mix->others.empty()) {
    const Box others = others_box({0, 0, region.width, region.height}, mix->step);
    second = buffer_floats(others.width(), others.height());
  }
  if (!job.convolutions.empty()) {
    const int columns = tile.width + 2 * round_up(halo.x - job.convolutions[0].radius().x, patch_side);
    second = std::max(second, buffer_floats(region.height, columns));
  }
  tiling.shared_bytes = (tiling.second_buffer + second + buffer_margin) * sizeof(float);
  return tiling;
}

}  // namespace

Tiling choose_tiling(const Job& job, Size plane, std::size_t shared_limit) {
  constexpr int longest_chunk = 256;
  const int halo = std::max(job.halo().x, job.halo().y);
  // Four blocks fit a recent multiprocessor, or two where the halo makes small tiles wasteful.
  const std::size_t budget = std::min<std::size_t>(shared_limit, (halo > 8 ? 110 : 55) << 10);
  Size tile{64, 64};
  if (const auto* resample = std::get_if<Resample>(&job.head)) {
    // A shrink's work follows its input, and a small picture needs small tiles to keep the GPU busy.
    const bool large = std::max(plane.area(), resample->input.size.area()) >= 1'500'000;
    const auto side = [&](int usual, int inputs, const AxisWeights& axis) {
      return std::clamp(round_up(inputs * axis.output_size / axis.input_size, run_length), run_length, usual);
    };
    tile = {side(large ? 128 : 64, large ? 256 : 128, resample->x), side(64, 128, resample->y)};
  }
  tile = {std::min(tile.width, round_up(plane.width, run_length)),
          std::min(tile.height, round_up(plane.height, run_length))};
  Tiling tiling = lay_out(job, tile, longest_chunk);
  while (tiling.shared_bytes > budget && tile.area() > run_length * run_length) {
    (tile.width > 2 * tile.height || tile.height == run_length ? tile.width : tile.height) -= run_length;
    tiling = lay_out(job, tile, longest_chunk);
  }
  return tiling;
}

}  // namespace reelay::cuda
