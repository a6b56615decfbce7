#include "pipeline/bench/bench_runner.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <utility>

#include "pipeline/plan/plan.hpp"
#include "pipeline/scheduler.hpp"
#include "pipeline/sequencer.hpp"

namespace reelay {

namespace {

/// The one rate at which `deinterlace=rate=film` has all its work to do.
constexpr Ratio sample_period{1001, 30000};

/// Shows a picture's first frame without decoding. Unless it is a still, it passes for a new one each time.
class SampledPicture final : public PictureSource {
 public:
  SampledPicture(Frame frame, bool still) : frame_(std::move(frame)), still_(still) {}

  std::optional<Frame> first() const override { return frame_; }
  bool is_still() const override { return still_; }

  Frame at(double /*seconds*/, const std::stop_token& /*stop*/) override {
    Frame frame = frame_;
    frame.time.start = ++asked_;
    return frame;
  }

 private:
  const Frame frame_;
  const bool still_;
  std::atomic<std::int64_t> asked_ = 0;
};

/// A job's joined inputs are uploaded as they are read, and so are no part of a run.
Frame with_inputs_on(Backend& backend, Frame frame) {
  if (!backend.cuda_device() || frame.memory == Memory::device) return frame;
  auto joined = std::make_shared<JoinedFrames>(*frame.joined);
  for (Frame& input : joined->inputs) {
    if (input.owner) input = backend.copy(input, backend.device_pool());
  }
  frame.joined = joined;
  return backend.copy(frame, backend.device_pool());
}

}  // namespace

struct BenchRunner::State {
  using Take = std::function<void(const std::vector<Frame>&)>;

  /// The samples count as a loop of neighbouring frames.
  void push_sample() {
    Frame frame = samples[next_frame % samples.size()];
    frame.time = {static_cast<std::int64_t>(next_frame++), 1, sample_period};
    frame.paused = frame.sought = false;
    sequencer.push(std::move(frame));
  }

  void retire(const Take& take) {
    if (const std::vector<Frame> outputs = scheduler.retire(); !outputs.empty()) take(outputs);
  }

  /// After `Sequencer::ready`. Says whether the run delivers.
  bool submit(Mode mode, const Take& take) {
    if (scheduler.full()) retire(take);
    Work work = sequencer.take();
    for (const FrameFormat& format : plan->outputs) work.outputs.push_back(pool.take_frame(format));
    const bool delivers = work.delivers;
    scheduler.submit(std::move(work), mode);
    return delivers;
  }

  /// Keeps every lane busy until `frames` frames are through.
  void push_through(Mode mode, int frames, const Take& take) {
    while (frames > 0) {
      while (!sequencer.ready()) push_sample();
      if (submit(mode, take)) --frames;
    }
    while (!scheduler.empty()) retire(take);
  }

  std::shared_ptr<Backend> backend;
  std::shared_ptr<const Plan> plan;
  FramePool& pool;
  Scheduler scheduler;
  Sequencer sequencer{*backend, [this](const ChainInput&) { return plan; }, {}};
  Pictures pictures;
  std::vector<Frame> samples;
  std::size_t next_frame = 0;
};

ChainInput bench_input(const FrameFormat& samples, const Pictures& pictures) {
  constexpr double never_reached = 1e9;
  ChainInput input(samples);
  input.span.to = never_reached;
  input.slates = {{"sample", {sample_period.den, sample_period.num}}};
  input.pictures = facts_of(pictures);
  return input;
}

BenchRunner::BenchRunner(std::shared_ptr<Backend> backend, std::shared_ptr<const Plan> plan,
                         std::span<const Frame> samples, const RunnerOptions& options) {
  Backend& processor = *backend;
  FramePool& pool = options.on_device ? processor.device_pool() : processor.host_pool();
  state_ = std::make_unique<State>(std::move(backend), std::move(plan), pool,
                                   Scheduler(processor, options.lanes, options.timed));
  const auto in_pool = [&](const Frame& frame) {
    const bool in_place =
        frame.memory == pool.memory() || (frame.memory == Memory::pinned && !processor.cuda_device());
    return in_place ? frame : processor.copy(frame, pool);
  };
  for (const Frame& sample : samples)
    state_->samples.push_back(sample.joined ? with_inputs_on(processor, sample) : in_pool(sample));
  for (const auto& [name, facts] : state_->plan->input.pictures) {
    if (facts.cues) continue;
    state_->pictures[name] =
        std::make_shared<SampledPicture>(in_pool(options.pictures.at(name)->first().value()), facts.still);
  }
  state_->sequencer.replan(state_->pictures);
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
  const auto add_to_hash = [&](const std::vector<Frame>& outputs) {
    for (const Frame& output : outputs) {
      const Frame readable =
          output.memory == Memory::device ? backend.copy(output, backend.host_pool()) : output;
      hash = hash * 31 + reelay::digest(readable);
    }
  };
  state_->sequencer.clear();
  for (state_->next_frame = 0; state_->next_frame < state_->samples.size();) state_->push_sample();
  state_->sequencer.end();
  while (state_->sequencer.ready()) state_->submit(mode, add_to_hash);
  while (!state_->scheduler.empty()) state_->retire(add_to_hash);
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
  state_->sequencer.replan(state_->pictures);
  state_->push_through(Mode::graph, state_->scheduler.lanes(), [](const std::vector<Frame>&) {});
}

}  // namespace reelay
