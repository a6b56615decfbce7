#include "pipeline/cuda/launches.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "generated/color_body_settings.hpp"
#include "pipeline/cuda/axis_table.hpp"
#include "pipeline/cuda/network_launches.hpp"
#include "pipeline/cuda/tiling.hpp"

namespace reelay::cuda {
namespace {

static_assert(TileLaunch::max_passes == 2 * Job::max_convolutions);
static_assert(std::extent_v<decltype(RecolorLaunch::calls)> == Recolor::max_bodies);
static_assert(Convolution::max_radius == max_radius);

void describe_kernel(std::span<const float> weights, LinePass& pass, TableBlock& tables) {
  REELAY_ASSERT(weights.size() > 1);
  pass.radius = static_cast<int>(weights.size()) - 1;
  tables.add(pass.weights, weights);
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
    if (to.resample.rounds > 1) to.resample.x.steady = {};  // Their windows would be cut.
  } else {
    const Mix& mix = std::get<Mix>(head);
    to.head = Head::mix;
    to.mix.rule = mix.rule;
    to.mix.step = mix.step;
    to.mix.siting = mix.siting;
    for (const Mix::Term& term : mix.others) to.mix.gains[to.mix.others++] = term.gain;
  }
}

/// `to` and `passes` have their layout already.
void describe_job(const Plan& plan, const Job& job, TileJob& to, std::span<LinePass> passes,
                  TableBlock& tables) {
  const Plane& result = plan.planes[job.output];
  describe_head(plan, job.head, to, tables);
  to.max_code = static_cast<float>(job.max_code);
  for (auto pass = passes.begin(); const Convolution& convolution : job.convolutions) {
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

void describe_tiles(const Plan& plan, std::span<const Job> jobs, std::size_t shared_memory, Launch& launch,
                    TableBlock& tables) {
  const auto [variant, tilings] = tile_launch(plan, jobs, shared_memory);
  launch.kernel = tile_kernel(variant);
  auto& argument = launch.argument.emplace<TileLaunch>();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const std::optional<Tiling>& tiling = tilings[i];
    if (!tiling) {
      argument.grid.skip();
      continue;
    }
    argument.jobs[i] = tiling->layout;
    const auto passes = std::span(argument.passes[i]).first(tiling->passes.size());
    std::ranges::copy(tiling->passes, passes.begin());
    describe_job(plan, jobs[i], argument.jobs[i], passes, tables);
    argument.grid.add(plan.planes[jobs[i].output].size, tiling->layout.tile);
    launch.shared_bytes = std::max(launch.shared_bytes, tiling->shared_bytes);
  }
  launch.blocks = argument.grid.blocks;
}

void describe_bodies(const Plan& plan, std::span<const Job> jobs, Launch& launch, TableBlock& tables) {
  auto& argument = launch.argument.emplace<BodyLaunch>();
  launch.kernel = body_kernel(body_of(jobs[0]));
  launch.threads = body_threads;
  for (const Job& job : jobs) {
    const auto& custom = std::get<Custom>(job.head);
    BodyCall& call = argument.calls[argument.grid.jobs];
    call.settings = custom.settings;
    if (custom.table) tables.add(call.table, std::span(*custom.table));
    argument.grid.add(plan.planes[job.output].size, body_tile);
  }
  launch.blocks = argument.grid.blocks;
}

void describe_call(const ColorBody& body, ColorCall& call, TableBlock& tables) {
  call = {.body = number_of_color_body(body.name), .settings = body.settings};
  tables.add(call.table, std::span(*body.table));
}

void describe_recolor(const Recolor& recolor, Launch& launch, TableBlock& tables) {
  auto& argument = launch.argument.emplace<RecolorLaunch>();
  argument.coding = recolor.coding;
  argument.call_count = static_cast<int>(recolor.bodies.size());
  for (std::size_t i = 0; i < recolor.bodies.size(); ++i) {
    describe_call(recolor.bodies[i], argument.calls[i], tables);
    if (const ColorBody& for_luma = recolor.body_for_luma(i); &for_luma != &recolor.bodies[i]) {
      describe_call(for_luma, argument.luma_calls[i], tables);
    } else {
      argument.luma_calls[i] = argument.calls[i];
      tables.share_last(argument.luma_calls[i].table);
    }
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

/// A launch has several kilobytes, so moving them as the list grows would be much of an edit's cost.
constexpr std::size_t usual_launches = 128;

/// The first of the jobs that one launch can take.
std::span<const Job> first_launch(std::span<const Job> jobs) {
  if (std::holds_alternative<Inference>(jobs[0].head) || std::holds_alternative<Recolor>(jobs[0].head))
    return jobs.first(1);
  std::size_t count = 1;
  while (count < std::min<std::size_t>(jobs.size(), TileGrid::max_jobs) &&
         is_tiled(jobs[count]) == is_tiled(jobs[0]) && body_of(jobs[count]) == body_of(jobs[0]) &&
         blends(jobs[count]) == blends(jobs[0]))
    ++count;
  return jobs.first(count);
}

}  // namespace

std::vector<PlannedLaunch> plan_launches(const Plan& plan, std::size_t shared_memory, TableBlock& tables,
                                         cudaStream_t stream) {
  std::vector<PlannedLaunch> launches;
  launches.reserve(usual_launches);
  for (std::size_t stage = 0; stage < plan.stages.size(); ++stage) {
    for (std::span<const Job> rest = plan.stages[stage]; !rest.empty();
         rest = rest.subspan(launches.back().jobs.size())) {
      const auto* inference = std::get_if<Inference>(&rest[0].head);
      for (Launch& launch :
           inference != nullptr ? network_launches(*inference->program) : std::vector<Launch>(1))
        launches.push_back({static_cast<int>(stage), first_launch(rest), std::move(launch)});
    }
  }
  tables.start();
  for (auto& [stage, jobs, launch] : launches) {
    launch.label = label_of(jobs);
    if (is_tiled(jobs[0])) {
      describe_tiles(plan, jobs, shared_memory, launch, tables);
    } else if (const auto* inference = std::get_if<Inference>(&jobs[0].head)) {
      add_weights(*inference->program, launch, tables);
    } else if (const auto* recolor = std::get_if<Recolor>(&jobs[0].head)) {
      describe_recolor(*recolor, launch, tables);
    } else if (std::holds_alternative<Routine>(jobs[0].head)) {
      describe_routines(jobs, launch);
    } else {
      describe_bodies(plan, jobs, launch, tables);
    }
  }
  tables.upload(stream);
  return launches;
}

}  // namespace reelay::cuda
