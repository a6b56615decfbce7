#include "pipeline/cuda/tiling.hpp"

#include <algorithm>

#include "base/assert.hpp"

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

Point padded(Point halo) { return {round_up(halo.x, patch_side), round_up(halo.y, patch_side)}; }
Size grown(Size tile, Point margin) { return {tile.width + 2 * margin.x, tile.height + 2 * margin.y}; }
Sharing of_patches(int length) { return Sharing::of(ceil_div(length, patch_side)); }

/// A box of floats in one of the two buffers. Its first row is that of a patch.
struct Place {
  int start() const { return buffer + corner.y * pitch + corner.x; }

  int buffer = 0;
  int pitch = 0;
  Point corner;
};

LinePass line_pass(int lines, int length, const Place& from, const Place& to) {
  REELAY_ASSERT(lines <= block_threads);  // The planner fuses no wider halo.
  const Sharing sharing = Sharing::of(lines);
  return {.lines = lines,
          .per_line = sharing.per_column,
          .length = length,
          .share = round_up(ceil_div(length, sharing.stride), run_length),
          .from = from.start(),
          .from_pitch = from.pitch,
          .to = to.start(),
          .to_pitch = to.pitch};
}

/// Each convolution goes across into the second buffer and down back into the first, and leaves less of the
/// halo. Gives the floats that they need of the second.
int lay_out_convolutions(const Job& job, const TileJob& layout, std::vector<LinePass>& passes) {
  const Point whole = layout.margin;
  const int most_rows = grown(layout.tile, whole).height;
  int floats = 0;
  for (Point halo = layout.halo; const Convolution& convolution : job.convolutions) {
    const Point before = padded(halo);
    halo = {halo.x - convolution.radius().x, halo.y - convolution.radius().y};
    const Point after = padded(halo);
    const Size result = grown(layout.tile, after);
    const int rows = grown(layout.tile, before).height;
    const auto in_tile = [&](int margin_y) {
      return Place{buffer_margin, layout.pitch, {whole.x - after.x, whole.y - margin_y}};
    };
    const auto turned = [&](int row) {
      return Place{layout.second_buffer, skewed_pitch(most_rows), {row, 0}};
    };
    passes.push_back(line_pass(rows, result.width, in_tile(before.y), turned(0)));
    passes.push_back(line_pass(result.width, result.height, turned(before.y - after.y), in_tile(after.y)));
    floats = std::max(floats, buffer_floats(most_rows, result.width));
  }
  return floats;
}

Tiling lay_out(const Job& job, Size tile) {
  constexpr int longest_chunk = 256;
  const Size region = grown(tile, padded(job.halo()));
  TileJob layout{.tile = tile,
                 .halo = job.halo(),
                 .margin = padded(job.halo()),
                 .pitch = skewed_pitch(region.width),
                 .second_buffer = buffer_floats(region.width, region.height) + 2 * buffer_margin,
                 .filled = of_patches(region.width),
                 .stored = of_patches(tile.width)};
  std::vector<LinePass> passes;
  int second = lay_out_convolutions(job, layout, passes);
  layout.pass_count = static_cast<int>(passes.size());
  if (const auto* resample = std::get_if<Resample>(&job.head)) {
    const int columns = widest_input(resample->x, region.width);
    ResampleHead& head = layout.resample;
    head.rounds = ceil_div(columns, longest_chunk);
    head.chunk = round_up(ceil_div(columns, head.rounds), patch_side);
    head.pitch = skewed_pitch(region.height);
    head.down = of_patches(head.chunk);
    head.across = of_patches(region.height);
    second = std::max(second, buffer_floats(region.height, head.chunk));
  } else if (const auto* mix = std::get_if<Mix>(&job.head); mix != nullptr && mix->step.x > 1) {
    const Box others = others_box({0, 0, region.width, region.height}, mix->step);
    layout.mix.sums = of_patches(others.width());
    second = std::max(second, buffer_floats(others.width(), others.height()));
  }
  return {layout, passes, (layout.second_buffer + second + buffer_margin) * sizeof(float)};
}

/// A shrink's work follows its input, and a small picture needs small tiles to keep the GPU busy.
Size resample_tile_size(const Resample& resample, Size plane) {
  constexpr int large_area = 1'500'000;
  const bool is_large = std::max(plane.area(), resample.input.size.area()) >= large_area;
  const Size most_outputs = is_large ? Size{128, 64} : Size{64, 64};
  const Size most_inputs = is_large ? Size{240, 64} : Size{128, 128};
  const auto side = [](int outputs, int inputs, const AxisWeights& axis) {
    return std::clamp(round_up(inputs * axis.output_size / axis.input_size, run_length), run_length, outputs);
  };
  return {side(most_outputs.width, most_inputs.width, resample.x),
          side(most_outputs.height, most_inputs.height, resample.y)};
}

}  // namespace

Tiling choose_tiling(const Job& job, Size plane, std::size_t shared_memory) {
  const int halo = std::max(job.halo().x, job.halo().y);
  // Up to four blocks share a multiprocessor, or two where the halo makes small tiles wasteful. Alone, a
  // block would leave it idle at every barrier. The driver keeps a kilobyte for each.
  const std::size_t blocks = halo > 8 ? 2 : std::clamp<std::size_t>(shared_memory / (48 << 10), 2, 4);
  const std::size_t budget = shared_memory / blocks - (1 << 10);
  // At the usual side, three threads share each line of a convolution.
  const int side_in_halo = halo > 0 && halo <= 8 ? usual_side - 2 * round_up(halo, patch_side) : 64;
  Size tile{side_in_halo, side_in_halo};
  if (const auto* resample = std::get_if<Resample>(&job.head)) tile = resample_tile_size(*resample, plane);
  tile = {std::min(tile.width, round_up(plane.width, run_length)),
          std::min(tile.height, round_up(plane.height, run_length))};
  Tiling tiling = lay_out(job, tile);
  while (tiling.layout.resample.rounds > 1 && tile.width > run_length) {
    tile.width -= run_length;
    tiling = lay_out(job, tile);
  }
  while (tiling.shared_bytes > budget && tile.area() > run_length * run_length) {
    (tile.width > 2 * tile.height || tile.height == run_length ? tile.width : tile.height) -= run_length;
    tiling = lay_out(job, tile);
  }
  return tiling;
}

}  // namespace reelay::cuda
