#include "pipeline/bench/bench_runner.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "pipeline/frame_window.hpp"
#include "pipeline/plan/plan.hpp"
#include "pipeline/plan/planner.hpp"
#include "pipeline/scheduler.hpp"

namespace reelay {

struct BenchRunner::State {
  /// The samples count as an endless loop of neighbouring frames.
  Work next_work() {
    const int fields = static_cast<int>(next_frame++ % (samples.size() * plan->frames_per_input)) * 2 /
                       plan->frames_per_input;
    const auto position_at = [](int field) {
      return FramePosition{field & 1, max_frames_away, max_frames_away};
    };
    Work work{.input = samples[fields / 2], .position = position_at(fields)};
    for (const int offset : std::span(plan->input_fields).subspan(1)) {
      const std::size_t index = ((fields + offset) >> 1) + max_frames_away * samples.size();
      work.neighbours.push_back({resident_samples[index % samples.size()], position_at(fields + offset)});
    }
    return work;
  }

  /// Keeps every lane busy until `frames` frames are through.
  void push_through(Mode mode, int frames, const std::function<void(const std::vector<Frame>&)>& take) {
    for (int submitted = 0; submitted < frames || !scheduler.empty();) {
      if (submitted == frames || scheduler.full()) {
        take(scheduler.retire());
        continue;
      }
      Work work = next_work();
      for (const FrameFormat& format : plan->outputs) work.outputs.push_back(pool.take_frame(format));
      scheduler.submit(plan, mode, std::move(work));
      ++submitted;
    }
  }

  std::shared_ptr<Backend> backend;
  std::shared_ptr<const Plan> plan;
  FramePool& pool;
  Scheduler scheduler;
  std::vector<Frame> samples;
  std::vector<Frame>
      resident_samples;  ///< As earlier uploads would have left them, if the plan reads neighbours.
  std::size_t next_frame = 0;
};

BenchRunner::BenchRunner(std::shared_ptr<Backend> backend, std::shared_ptr<const Plan> plan,
                         std::span<const Frame> samples, RunnerOptions options) {
  Backend& processor = *backend;
  FramePool& pool = options.on_device ? processor.device_pool() : processor.host_pool();
  state_ = std::make_unique<State>(
      State{std::move(backend), std::move(plan), pool, Scheduler(processor, options.lanes, options.timed)});
  for (const Frame& sample : samples) {
    const bool in_place =
        sample.memory == pool.memory() || (sample.memory == Memory::pinned && !processor.cuda_device());
    state_->samples.push_back(in_place ? sample : processor.copy(sample, pool));
    if (state_->plan->input_fields.size() > 1)
      state_->resident_samples.push_back(resident(state_->samples.back(), processor));
  }
}

BenchRunner::~BenchRunner() = default;

Trial BenchRunner::run(Mode mode, int frames) {
  state_->push_through(mode, state_->scheduler.lanes(), [](const std::vector<Frame>&) {});

  std::vector<FrameTrace> traces;
  traces.reserve(frames);
  const Clock::time_point start = Clock::now();
  state_->push_through(mode, frames,
                       [&](const std::vector<Frame>& outputs) { traces.push_back(outputs[0].trace); });
  Trial trial{.frame_us = microseconds(Clock::now() - start) / frames};

  std::vector<double> submits;
  std::vector<double> device_times;
  for (const FrameTrace& trace : traces) {
    submits.push_back(microseconds(trace.submit_cost));
    device_times.push_back(microseconds(trace.device_time));
    trial.latencies_us.push_back(microseconds(trace.finished - trace.submitted));
  }
  trial.submit_us = quantile(submits, 0.5);
  trial.device_us = quantile(device_times, 0.5);
  return trial;
}

std::uint64_t BenchRunner::digest(Mode mode) {
  Backend& backend = *state_->backend;
  std::uint64_t hash = 0;
  state_->next_frame = 0;
  state_->push_through(mode, static_cast<int>(state_->samples.size()) * state_->plan->frames_per_input,
                       [&](const std::vector<Frame>& outputs) {
                         for (const Frame& output : outputs) {
                           const Frame readable = output.memory == Memory::device
                                                      ? backend.copy(output, backend.host_pool())
                                                      : output;
                           hash = hash * 31 + reelay::digest(readable);
                         }
                       });
  return hash;
}

SubmitStats BenchRunner::submits() const { return state_->scheduler.stats(); }

GraphOutline BenchRunner::graph() const {
  const LaneGraph* graph = state_->scheduler.graph();
  return graph != nullptr ? graph->outline() : GraphOutline{};
}

std::size_t BenchRunner::measure_graph_bytes() {
  LaneGraph* graph = state_->scheduler.graph();
  return graph != nullptr ? graph->measure_bytes() : 0;
}

void BenchRunner::simulate_edit() {
  state_->plan = std::make_shared<const Plan>(*state_->plan);
  state_->push_through(Mode::graph, state_->scheduler.lanes(), [](const std::vector<Frame>&) {});
}

}  // namespace reelay
