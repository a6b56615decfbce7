#include "pipeline/cuda/tiling.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace reelay::cuda {
namespace {

/// A launch that only resamples writes its results at once, and needs no buffer for them. There, one job can
/// make two planes.
enum class TileUse : std::uint8_t { any, resample_one, resample_two };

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

Point padded(Point halo) { return {round_up(halo.x, patch_side), round_up(halo.y, patch_side)}; }
Size grown(Size tile, Point margin) { return {tile.width + 2 * margin.x, tile.height + 2 * margin.y}; }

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
    floats = std::max(floats, buffer_floats({most_rows, result.width}));
  }
  return floats;
}

Tiling lay_out(const Job& job, Size tile, TileUse use) {
  const int planes = use == TileUse::resample_two ? 2 : 1;
  const int longest_chunk = 256 / planes;
  const Size region = grown(tile, padded(job.halo()));
  TileJob layout{.tile = tile,
                 .halo = job.halo(),
                 .margin = padded(job.halo()),
                 .stored = Sharing::of_patches(tile.width)};
  layout.lay_out(region);
  if (use != TileUse::any) layout.second_buffer = 0;
  std::vector<LinePass> passes;
  int second = lay_out_convolutions(job, layout, passes);
  layout.pass_count = static_cast<int>(passes.size());
  if (const auto* resample = std::get_if<Resample>(&job.head)) {
    const int columns = widest_input(resample->x, region.width);
    ResampleHead& head = layout.resample;
    head.planes = planes;
    head.rounds = ceil_div(columns, longest_chunk);
    head.chunk = round_up(ceil_div(columns, head.rounds), patch_side);
    head.pitch = skewed_pitch(region.height);
    head.down = Sharing::of_patches(planes * head.chunk);
    head.across = Sharing::of_patches(region.height);
    second = std::max(second, buffer_floats({region.height, planes * head.chunk}));
  } else if (const auto* mix = std::get_if<Mix>(&job.head); mix != nullptr && mix->step.x > 1) {
    const Box others = others_box({0, 0, region.width, region.height}, mix->step);
    second = std::max(second, layout.mix.sums_pitch * round_up(others.height(), patch_side));
  }
  return {layout, passes, (layout.second_buffer + second + buffer_margin) * sizeof(float)};
}

/// A shrink's work follows its input, and a small picture needs small tiles to keep the GPU busy.
Size resample_tile_size(const Resample& resample, Size plane, TileUse use) {
  constexpr int large_area = 1'500'000;
  const bool is_large = std::max(plane.area(), resample.input.size.area()) >= large_area;
  Size most_outputs = is_large ? Size{128, 64} : Size{64, 64};
  Size most_inputs = is_large ? Size{240, 64} : Size{128, 128};
  if (use != TileUse::any) {
    // Threads lie along a column of patches. With eight of those, a warp writes runs of four in each row.
    most_outputs = {is_large ? 256 : 160, 8 * patch_side};
    most_inputs = {use == TileUse::resample_two ? 120 : 240, 128};
  }
  const auto side = [](int outputs, int inputs, const AxisWeights& axis) {
    return std::clamp(round_up(inputs * axis.output_size / axis.input_size, run_length), run_length, outputs);
  };
  return {side(most_outputs.width, most_inputs.width, resample.x),
          side(most_outputs.height, most_inputs.height, resample.y)};
}

bool has_narrow_halo(const Job& job) { return std::max(job.halo().x, job.halo().y) <= 8; }

/// Up to four blocks share a multiprocessor, or two where the halo makes small tiles wasteful. Alone, a block
/// would leave it idle at every barrier. The driver keeps a kilobyte for each.
std::size_t budget_of(const Job& job, std::size_t shared_memory) {
  const std::size_t blocks =
      has_narrow_halo(job) ? std::clamp<std::size_t>(shared_memory / (48 << 10), 2, 4) : 2;
  return shared_memory / blocks - (1 << 10);
}

/// At the usual side, three threads share each line of a convolution.
Size usual_tile(const Job& job) {
  const Point margin = padded(job.halo());
  return {usual_side - 2 * margin.x, usual_side - 2 * margin.y};
}

Tiling choose_tiling(const Job& job, Size plane, std::size_t shared_memory, TileUse use) {
  const std::size_t budget = budget_of(job, shared_memory);
  Size tile = job.halo() != Point{} && has_narrow_halo(job) ? usual_tile(job) : Size{64, 64};
  if (const auto* resample = std::get_if<Resample>(&job.head))
    tile = resample_tile_size(*resample, plane, use);
  tile = {std::min(tile.width, round_up(plane.width, run_length)),
          std::min(tile.height, round_up(plane.height, run_length))};
  Tiling tiling = lay_out(job, tile, use);
  while (tiling.layout.resample.rounds > 1 && tile.width > run_length) {
    tile.width -= run_length;
    tiling = lay_out(job, tile, use);
  }
  while (tiling.shared_bytes > budget && tile.area() > run_length * run_length) {
    (tile.width > 2 * tile.height || tile.height == run_length ? tile.width : tile.height) -= run_length;
    tiling = lay_out(job, tile, use);
  }
  return tiling;
}

bool resamples(const Job& job) { return std::holds_alternative<Resample>(job.head); }
bool convolves(const Job& job) { return !job.convolutions.empty(); }

/// Whether they do the same to the Cb and the Cr of NV12 or P010, so that a block can read both at once.
bool are_twins(const Plan& plan, const Job& first, const Job& second) {
  const auto& one = std::get<Resample>(first.head);
  const auto& other = std::get<Resample>(second.head);
  const Storage& left = plan.storage[one.input.id];
  const Storage& right = plan.storage[other.input.id];
  PlaneRef look = other.input;
  look.id = one.input.id;
  const auto are_equal = [](const AxisWeights& a, const AxisWeights& b) {
    return a.output_size == b.output_size && a.first == b.first && a.weights == b.weights;
  };
  return left.place.step == 2 && left.place.first == 0 && right.place.step == 2 && right.place.first == 1 &&
         left.kind == right.kind && left.frame == right.frame && left.place.plane == right.place.plane &&
         look == one.input && look.across == Point{1, 0} && are_equal(one.x, other.x) &&
         are_equal(one.y, other.y) && first.max_code == second.max_code && !first.rescale && !second.rescale;
}

/// None if a job would take several rounds.
std::optional<LaunchTiling> tile_resamples(const Plan& plan, std::span<const Job> jobs,
                                           std::size_t shared_memory) {
  LaunchTiling launch{KernelVariant::resample_only};
  for (std::size_t i = 0; i < jobs.size(); i = launch.jobs.size()) {
    const auto add = [&](TileUse use) {
      Tiling tiling = choose_tiling(jobs[i], plan.planes[jobs[i].output].size, shared_memory, use);
      const bool fits = tiling.layout.resample.rounds == 1;
      if (fits) launch.jobs.emplace_back(std::move(tiling));
      return fits;
    };
    if (i + 1 < jobs.size() && are_twins(plan, jobs[i], jobs[i + 1]) && add(TileUse::resample_two)) {
      launch.jobs.emplace_back();
    } else if (!add(TileUse::resample_one)) {
      return std::nullopt;
    }
  }
  return launch;
}

/// None if a job does not suit that variant.
std::optional<LaunchTiling> tile_as_usual(std::span<const Job> jobs, std::size_t shared_memory) {
  const auto has_threshold = [](const Convolution& convolution) {
    return convolution.unsharp && convolution.unsharp->threshold != 0;
  };
  LaunchTiling launch{KernelVariant::usual};
  for (const Job& job : jobs) {
    if (resamples(job) || blends(job) || !has_narrow_halo(job) ||
        std::ranges::any_of(job.convolutions, has_threshold))
      return std::nullopt;
    Tiling tiling = lay_out(job, usual_tile(job), TileUse::any);
    if (tiling.shared_bytes > budget_of(job, shared_memory)) return std::nullopt;
    launch.jobs.emplace_back(std::move(tiling));
  }
  return launch;
}

}  // namespace

LaunchTiling tile_launch(const Plan& plan, std::span<const Job> jobs, std::size_t shared_memory) {
  std::optional<LaunchTiling> special;
  if (std::ranges::any_of(jobs, convolves)) {
    special = tile_as_usual(jobs, shared_memory);
  } else if (std::ranges::all_of(jobs, resamples)) {
    special = tile_resamples(plan, jobs, shared_memory);
  }
  if (special) return *std::move(special);

  using enum KernelVariant;
  LaunchTiling launch{blends(jobs[0]) ? blend : std::ranges::any_of(jobs, resamples) ? whole : no_resample};
  for (const Job& job : jobs)
    launch.jobs.emplace_back(choose_tiling(job, plan.planes[job.output].size, shared_memory, TileUse::any));
  return launch;
}

}  // namespace reelay::cuda
