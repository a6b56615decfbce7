#include "pipeline/cuda/launches.hpp"

#include <algorithm>
#include <climits>

#include <cstring>
#include <unordered_map>

#include "generated/color_body_settings.hpp"
#include "pipeline/cuda/network_launches.hpp"
#include "pipeline/cuda/tiling.hpp"

namespace reelay::cuda {
namespace {

static_assert(std::extent_v<decltype(TileJob::passes)> == 2 * Job::max_convolutions);
static_assert(std::extent_v<decltype(RecolorLaunch::calls)> == Recolor::max_bodies);
static_assert(AxisWeights::group == patch_side && Convolution::max_radius == max_radius);

/// Gathers tables into one block, and remembers the pointers that have to point into it.
class TableBlock {
 public:
  template <class Stored, class Value>
  void add(const Stored*& pointer, std::span<const Value> values) {
    last_ = bytes_.size();
    bytes_.resize(last_ + round_up(values.size_bytes(), sizeof(float4)));
    std::memcpy(&bytes_[last_], values.data(), values.size_bytes());
    share_last(pointer);
  }

  template <class Stored>
  void share_last(const Stored*& pointer) {
    placements_.emplace_back([&pointer, offset = last_](const std::byte* block) {
      pointer = reinterpret_cast<const Stored*>(block + offset);
    });
  }

  void upload(DeviceBuffer& buffer, cudaStream_t stream) const {
    if (bytes_.empty()) return;
    std::byte* block = buffer.reserve(bytes_.size(), stream);
    // From pageable memory, so the call has read it all by the time it returns.
    check(cudaMemcpyAsync(block, bytes_.data(), bytes_.size(), cudaMemcpyHostToDevice, stream),
          "cudaMemcpyAsync");
    for (const auto& place : placements_) place(block);
  }

 private:
  std::vector<std::byte> bytes_;
  std::size_t last_ = 0;  ///< Where the last table starts.
  std::vector<std::function<void(const std::byte*)>> placements_;
};

bool is_staggered(std::span<const float> window) {
  if (std::ssize(window) < std::ptrdiff_t{2} * outer_taps * patch_side) return false;
  for (int output = 0; output < patch_side; ++output) {
    for (int tap = 0; tap < stagger(output); ++tap) {
      const std::size_t place = tap * patch_side + output;
      if (window[place] != 0 || window[window.size() - 1 - place] != 0) return false;
    }
  }
  return true;
}

void describe_axis(const AxisWeights& axis, float scale, AxisTable& table, TableBlock& tables) {
  std::vector<TapRange> windows;
  std::vector<float> weights;
  std::unordered_map<std::string_view, unsigned> places;
  const std::size_t length = std::size_t{AxisWeights::group} * axis.span;
  for (const int first : axis.first) {
    const std::span window(axis.window(static_cast<int>(windows.size())), length);
    const std::string_view bytes(reinterpret_cast<const char*>(window.data()), window.size_bytes());
    const auto [place, is_new] = places.try_emplace(bytes, weights.size() / AxisWeights::group);
    if (is_new)
      std::ranges::transform(window, std::back_inserter(weights),
                             [&](float weight) { return weight * scale; });
    windows.push_back({first, place->second, is_staggered(window)});
  }
  table.span = axis.span;
  tables.add(table.windows, std::span<const TapRange>(windows));
  tables.add(table.weights, std::span<const float>(weights));
}

void describe_kernel(std::span<const float> weights, LinePass& pass, TableBlock& tables) {
  pass.centre = weights[0];
  pass.radius = static_cast<std::uint8_t>(weights.size() - 1);
  tables.add(pass.sides, weights.subspan(1));
}

void describe_head(const Plan& plan, const Operation& head, TileJob& to, TableBlock& tables) {
  if (const auto* copy = std::get_if<Copy>(&head)) {
    to.head = Head::copy;
    to.copy = {copy->at,
               copy->background.has_value(),
               copy->fill.has_value(),
               copy->fill.value_or(0),
               copy->coverage.has_value(),
               copy->clear};
  } else if (const auto* resample = std::get_if<Resample>(&head)) {
    to.head = Head::resample;
    const RawScale scale = raw_scale(plan.storage[resample->input.id].sample);
    describe_axis(resample->y, scale.first, to.resample.y, tables);
    describe_axis(resample->x, scale.second, to.resample.x, tables);
  } else {
    const Mix& mix = std::get<Mix>(head);
    to.head = Head::mix;
    to.mix.rule = mix.rule;
    to.mix.step = mix.step;
    to.mix.siting = mix.siting;
    for (const Mix::Term& term : mix.others) to.mix.gains[to.mix.others++] = term.gain;
  }
}

/// `to` has its layout already.
void describe_job(const Plan& plan, const Job& job, TileJob& to, TableBlock& tables) {
  const Plane& result = plan.planes[job.output];
  describe_head(plan, job.head, to, tables);
  to.max_code = static_cast<float>(job.max_code);
  for (LinePass* pass = to.passes; const Convolution& convolution : job.convolutions) {
    describe_kernel(convolution.x, *pass++, tables);
    pass->is_unsharp = convolution.unsharp.has_value();
    pass->unsharp = convolution.unsharp.value_or(Unsharp{});
    describe_kernel(convolution.y, *pass++, tables);
  }
  to.rescales = job.rescale.has_value();
  to.gain = job.rescale.value_or(Rescale{}).gain;
  to.offset = job.rescale.value_or(Rescale{}).offset;
  to.output_max_code = static_cast<float>(result.max_code);
}

KernelVariant variant_for(std::span<const Job> jobs) {
  if (blends(jobs[0])) return KernelVariant::blend;
  const auto resamples = [](const Job& job) { return std::holds_alternative<Resample>(job.head); };
  if (std::ranges::none_of(jobs, resamples)) return KernelVariant::no_resample;
  const bool only =
      std::ranges::all_of(jobs, [&](const Job& job) { return resamples(job) && job.convolutions.empty(); });
  return only ? KernelVariant::resample_only : KernelVariant::whole;
}

void describe_tiles(const Plan& plan, std::span<const Job> jobs, std::size_t shared_memory, Launch& launch,
                    TableBlock& tables) {
  auto& argument = launch.argument.emplace<TileLaunch>();
  std::ranges::fill(argument.first_blocks, INT_MAX);
  int blocks = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Size plane = plan.planes[jobs[i].output].size;
    const Tiling tiling = choose_tiling(jobs[i], plane, shared_memory);
    argument.jobs[i] = tiling.layout;
    describe_job(plan, jobs[i], argument.jobs[i], tables);
    argument.first_blocks[i] = blocks;
    blocks += argument.jobs[i].tiles_across * ceil_div(plane.height, tiling.layout.tile.height);
    launch.shared_bytes = std::max(launch.shared_bytes, tiling.shared_bytes);
  }
  launch.kernel = tile_kernel(variant_for(jobs));
  launch.blocks = blocks;
}

void describe_bodies(const Plan& plan, std::span<const Job> jobs, Launch& launch, TableBlock& tables) {
  BodyCall* call = launch.argument.emplace<BodyLaunch>().calls;
  launch.kernel = body_kernel(body_of(jobs[0]));
  launch.threads = body_threads;
  launch.blocks.z = jobs.size();
  for (const Job& job : jobs) {
    const auto& custom = std::get<Custom>(job.head);
    const Size plane = plan.planes[job.output].size;
    call->settings = custom.settings;
    if (custom.table) tables.add(call->table, std::span(*custom.table));
    ++call;
    launch.blocks.x = std::max<unsigned>(launch.blocks.x, ceil_div(plane.width, body_tile.width));
    launch.blocks.y = std::max<unsigned>(launch.blocks.y, ceil_div(plane.height, body_tile.height));
  }
}

void describe_recolor(const Recolor& recolor, Launch& launch, TableBlock& tables) {
  auto& argument = launch.argument.emplace<RecolorLaunch>();
  argument.coding = recolor.coding;
  for (const ColorBody& body : recolor.bodies) {
    ColorCall& call = argument.calls[argument.call_count++];
    call = {.body = number_of_color_body(body.name), .settings = body.settings};
    tables.add(call.table, std::span(*body.table));
  }
  for (std::size_t c = 0; c < recolor.curves.size(); ++c) {
    if (const auto& curve = recolor.curves.at(c)) tables.add(argument.curves[c], std::span(*curve));
  }
  const Size picture = recolor.inputs[0].size;
  launch.kernel = recolor_kernel(recolor.coding.step);
  launch.threads = recolor_threads;
  launch.blocks =
      dim3(ceil_div(picture.width, recolor_tile.width), ceil_div(picture.height, recolor_tile.height));
}

void describe_routines(std::span<const Job> jobs, Launch& launch) {
  auto& calls = launch.argument.emplace<RoutineLaunch>().calls;
  const RoutineKernel kernel = routine_kernel(body_of(jobs[0]));
  launch.kernel = kernel.function;
  launch.threads = kernel.threads;
  launch.blocks.z = jobs.size();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const auto& routine = std::get<Routine>(jobs[i].head);
    calls.at(i) = {.teams = routine.teams, .settings = routine.settings};
    launch.blocks.x = std::max<unsigned>(launch.blocks.x, routine.teams.width);
    launch.blocks.y = std::max<unsigned>(launch.blocks.y, routine.teams.height);
  }
}

/// The first step brings the weights, and the others point at the same.
void add_weights(const NetworkProgram& program, Launch& launch, TableBlock& tables) {
  std::visit(
      Overloaded{[&](StepLaunch<StemStep>& stem) { tables.add(stem.weights, std::span(program.weights)); },
                 [&]<class Step>(StepLaunch<Step>& step) { tables.share_last(step.weights); }, [](auto&) {}},
      launch.argument);
}

/// The first of the jobs that one launch can take.
std::span<const Job> first_launch(std::span<const Job> jobs) {
  if (std::holds_alternative<Inference>(jobs[0].head) || std::holds_alternative<Recolor>(jobs[0].head))
    return jobs.first(1);
  std::size_t count = 1;
  while (count < std::min<std::size_t>(jobs.size(), TileLaunch::max_jobs) &&
         is_tiled(jobs[count]) == is_tiled(jobs[0]) && body_of(jobs[count]) == body_of(jobs[0]) &&
         blends(jobs[count]) == blends(jobs[0]))
    ++count;
  return jobs.first(count);
}

}  // namespace

std::vector<PlannedLaunch> plan_launches(const Plan& plan, std::size_t shared_memory, DeviceBuffer& tables,
                                         cudaStream_t stream) {
  std::vector<PlannedLaunch> launches;
  for (std::size_t stage = 0; stage < plan.stages.size(); ++stage) {
    for (std::span<const Job> rest = plan.stages[stage]; !rest.empty();
         rest = rest.subspan(launches.back().jobs.size())) {
      const auto* inference = std::get_if<Inference>(&rest[0].head);
      for (Launch& launch :
           inference != nullptr ? network_launches(*inference->program) : std::vector<Launch>(1))
        launches.push_back({static_cast<int>(stage), first_launch(rest), std::move(launch)});
    }
  }
  TableBlock block;
  for (auto& [stage, jobs, launch] : launches) {
    launch.label = label_of(jobs);
    if (is_tiled(jobs[0])) {
      describe_tiles(plan, jobs, shared_memory, launch, block);
    } else if (const auto* inference = std::get_if<Inference>(&jobs[0].head)) {
      add_weights(*inference->program, launch, block);
    } else if (const auto* recolor = std::get_if<Recolor>(&jobs[0].head)) {
      describe_recolor(*recolor, launch, block);
    } else if (std::holds_alternative<Routine>(jobs[0].head)) {
      describe_routines(jobs, launch);
    } else {
      describe_bodies(plan, jobs, launch, block);
    }
  }
  block.upload(tables, stream);
  return launches;
}

}  // namespace reelay::cuda
