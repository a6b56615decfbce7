#include "pipeline/bench/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "pipeline/bench/bench_runner.hpp"
#include "pipeline/demo_picture.hpp"
#include "pipeline/one_frame.hpp"
#include "pipeline/plan/plan.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay {
namespace {

/// Long enough that filling and draining the lanes is under one per cent of it at 1080p.
constexpr double block_us = 30'000;

struct NamedChain {
  std::string name;
  Chain chain;
};

std::vector<NamedChain> chains_for(const SweepOptions& options, Size size) {
  if (options.chain)
    return {{options.chain->empty() ? "no filters" : to_string(*options.chain), *options.chain}};
  const std::string reference = fmt::format("resize={}x{},color=matrix={},blur=1.5,sharpen=0.8",
                                            std::max(size.width / 3, 1) * 2, std::max(size.height / 3, 1) * 2,
                                            default_matrix(size) == Matrix::bt709 ? "bt601" : "bt709");
  const std::string round = ",color=matrix=bt2020,blur=1,sharpen=0.5,color=matrix=bt709,blur=0.7,sharpen=0.3";
  std::vector<NamedChain> chains{{"4 filters", parse_chain(reference)},
                                 {"16 filters", parse_chain(reference + round + round)}};
  if (options.with_networks) {
    for (const char* filter : {"background", "faces"}) chains.push_back({filter, parse_chain(filter)});
  }
  return chains;
}

std::vector<Frame> conformed_footage(std::span<const Frame> footage, Size size, const PixelFormat& pixels,
                                     Backend& cpu) {
  const OutputRequest request{.choose_format = [&](ChainOutput scaled) {
    if (scaled.format.pixels.model == Model::rgb && pixels.model != Model::rgb)
      scaled.format.color.matrix = default_matrix(size);
    scaled.format.pixels = pixels;
    return scaled.format;
  }};
  const auto plan = make_plan(parse_chain("resize=" + to_string(size)), footage[0].format, {request});
  std::vector<Frame> frames;
  for (const Frame& frame : footage) frames.push_back(filter_one_frame(cpu, plan, frame));
  return frames;
}

/// Each in a buffer of its own from `pool`, even where the pictures repeat.
std::vector<Frame> sample_frames(const SweepOptions& options, Size size, Backend& cpu, FramePool& pool) {
  if (!options.footage.empty() && options.footage[0].joined) return options.footage;
  constexpr std::size_t most_frames = 512;
  constexpr int demo_frames = 8;
  FrameFormat format = options.footage.empty() ? FrameFormat{} : options.footage[0].format;
  format.size = size;
  format.pixels = options.pixels.value_or(format.pixels);
  const std::size_t count =
      std::clamp<std::size_t>(ceil_div(sweep_working_set_bytes, block_bytes(format)), 2, most_frames);

  std::vector<Frame> pictures = options.footage;
  if (pictures.empty()) {
    const DemoPicture demo(size);
    while (pictures.size() < std::min<std::size_t>(count, demo_frames))
      pictures.push_back(demo.draw(std::ssize(pictures), cpu.host_pool()));
  }
  pictures.resize(std::min(count, pictures.size()));
  if (pictures[0].format.size != size || pictures[0].format.pixels != format.pixels)
    pictures = conformed_footage(pictures, size, format.pixels, cpu);
  std::vector<Frame> frames;
  while (frames.size() < count) frames.push_back(pool.take_copy(pictures[frames.size() % pictures.size()]));
  return frames;
}

/// One of the things that take turns.
struct Contender {
  BenchRunner& runner;
  Mode mode;
  std::optional<Timing>& timing;
  int frames = 1;
  std::vector<double> frame_us;
  std::vector<double> submit_us;
};

void take_turns(std::deque<Contender>& contenders, int repeats) {
  for (Contender& contender : contenders) {
    for (int pilot = 0; pilot < 2; ++pilot) {
      const double frame_us = contender.runner.run(contender.mode, contender.frames).frame_us;
      contender.frames = static_cast<int>(std::clamp(block_us / frame_us, 1.0, 20'000.0));
    }
  }
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      Contender& contender = contenders[(i + repeat) % contenders.size()];
      const Trial trial = contender.runner.run(contender.mode, contender.frames);
      contender.frame_us.push_back(trial.frame_us);
      contender.submit_us.push_back(trial.submit_us);
    }
  }
  for (const Contender& contender : contenders) {
    const std::vector<double>& times = contender.frame_us;
    contender.timing = {quantile(times, 0.5), quantile(times, 0.25), quantile(times, 0.75),
                        quantile(contender.submit_us, 0.5)};
  }
}

/// The measurements of one chain on one set of frames.
class Workload {
 public:
  Workload(const SweepOptions& options, const Chain& chain, std::span<const Frame> samples)
      : options_(options), chain_(chain), samples_(samples) {}

  ModeRace race(const std::shared_ptr<Backend>& gpu, ModeRace race) const {
    const auto plan = plan_with(race.fused);
    BenchRunner runner(gpu, plan, samples_,
                       {.lanes = race.lanes, .on_device = race.on_device, .pictures = options_.pictures});
    std::deque<Contender> contenders;
    for (const Mode mode : options_.modes)
      contenders.push_back({runner, mode, mode == Mode::graph ? race.graph : race.stream});
    std::optional<BenchRunner> copier;
    if (!race.on_device) {
      const auto no_kernels = std::make_shared<const Plan>(Plan{plan->input.format, plan->outputs});
      contenders.push_back(
          {copier.emplace(gpu, no_kernels, samples_, RunnerOptions{race.lanes}), Mode::stream, race.copies});
    }
    take_turns(contenders, options_.repeats);
    for (std::size_t i = 0; i < options_.modes.size(); ++i)
      contenders[i].timing->digest = runner.digest(contenders[i].mode);
    runner.run(Mode::graph, 1);
    const GraphOutline graph = runner.graph();
    race.kernels = count_kernels(graph);
    for (const GraphNode& node : graph) race.shared_bytes = std::max(race.shared_bytes, node.shared_bytes);
    return race;
  }

  GraphCost graph_cost(const std::shared_ptr<Backend>& gpu, bool fused) const {
    BenchRunner runner(gpu, plan_with(fused), samples_, {.pictures = options_.pictures});
    runner.run(Mode::stream, 1);  // Allocates, which is no part of a capture.
    runner.run(Mode::graph, 1);
    for (int edit = 0; edit < options_.repeats; ++edit) runner.simulate_edit();
    const SubmitStats costs = runner.submits();
    return {fused, costs.captures.mean_us(), costs.instantiations.mean_us(), costs.graph_updates.mean_us(),
            runner.measure_graph_bytes()};
  }

  CpuRun on_cpu(const std::shared_ptr<Backend>& cpu, bool fused) const {
    BenchRunner runner(cpu, plan_with(fused), samples_, {.pictures = options_.pictures});
    std::optional<Timing> timing;
    std::deque<Contender> alone{{runner, Mode::stream, timing}};
    take_turns(alone, options_.repeats);
    timing->digest = runner.digest(Mode::stream);
    return {fused, *timing};
  }

 private:
  std::shared_ptr<const Plan> plan_with(bool fused) const {
    return make_plan(chain_, bench_input(samples_[0].format, options_.pictures), {{}}, fused);
  }

  const SweepOptions& options_;
  const Chain& chain_;
  std::span<const Frame> samples_;
};

std::vector<ModeRace> races_for(const SweepOptions& options) {
  std::vector<ModeRace> races;
  for (const bool on_device : {false, true}) {
    for (const int lanes : options.lanes) {
      for (const bool fused : options.fusion) races.push_back({lanes, on_device, fused});
    }
  }
  return races;
}

}  // namespace

BenchResults run_sweep(const SweepOptions& options, const std::shared_ptr<Backend>& gpu,
                       const std::shared_ptr<Backend>& cpu) {
  BenchResults results{gpu ? std::optional(gpu->description()) : std::nullopt, cpu->description(),
                       options.repeats};
  const std::vector<ModeRace> races = gpu ? races_for(options) : std::vector<ModeRace>{};
  const std::size_t steps = options.sizes.size() * chains_for(options, options.sizes.at(0)).size() *
                            (races.size() + options.fusion.size());
  std::size_t steps_begun = 0;
  const auto begin_step = [&] {
    options.progress(static_cast<double>(steps_begun++) / static_cast<double>(steps));
  };

  for (const Size size : options.sizes) {
    const std::vector<Frame> samples = sample_frames(options, size, *cpu, (gpu ? gpu : cpu)->host_pool());
    for (const auto& [name, chain] : chains_for(options, size)) {
      WorkloadResult result{name, to_string(chain), samples[0].format,
                            samples.size() * samples[0].block.size()};
      const Workload workload(options, chain, samples);
      for (const ModeRace& race : races) {
        begin_step();
        result.races.push_back(workload.race(gpu, race));
      }
      for (const bool fused : options.fusion) {
        begin_step();
        if (gpu) result.graph_costs.push_back(workload.graph_cost(gpu, fused));
        result.cpu_runs.push_back(workload.on_cpu(cpu, fused));
      }
      results.workloads.push_back(std::move(result));
    }
  }
  return results;
}

}  // namespace reelay
