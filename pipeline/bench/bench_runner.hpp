#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "pipeline/backend.hpp"
#include "pipeline/graph_outline.hpp"
#include "pipeline/picture_source.hpp"
#include "pipeline/stats.hpp"

namespace reelay {

struct Plan;

struct RunnerOptions {
  int lanes = 4;
  bool on_device = false;  ///< Frames start and end on the GPU, with no upload or download.
  bool timed = false;      ///< Fills `Trial::device_us`, which slows submission a little.
  Pictures pictures;  ///< Those of the plan. Only their first frames are used, so no decoder is measured.
};

/// What to plan for. Samples are a 25th of a second apart, in a stream whose end is known but never comes.
ChainInput bench_input(const FrameFormat& samples, const Pictures& pictures);

/// One block of frames in one mode. Times are microseconds per frame.
struct Trial {
  double frame_us = 0;   ///< Wall time over the number of frames.
  double submit_us = 0;  ///< Median.
  double device_us = 0;  ///< Median, from the first copy to the last.
  std::vector<double> latencies_us;
};

/// Runs one plan uncapped on frames held in memory, with the scheduler and lanes that a pipeline uses.
/// Both modes share the same frames, kernels and lanes. For one thread at a time.
class BenchRunner {
 public:
  /// `samples` have the plan's input format. They are copied unless they are where the options want them.
  BenchRunner(std::shared_ptr<Backend> backend, std::shared_ptr<const Plan> plan,
              std::span<const Frame> samples, const RunnerOptions& options);
  ~BenchRunner();
  BenchRunner(const BenchRunner&) = delete;
  BenchRunner& operator=(const BenchRunner&) = delete;

  /// Goes round the samples for `frames` frames. Warms up first, so captures stay out of the figures.
  Trial run(Mode mode, int frames);
  /// Of the output for every sample.
  std::uint64_t digest(Mode mode);
  /// Holds the cost of captures and instantiations once graph mode has run.
  SubmitStats submits() const;
  /// Empty until graph mode has run.
  GraphOutline graph() const;
  /// The device memory of one lane's graph, once graph mode has run. May take a second.
  std::size_t measure_graph_bytes();
  /// Has every lane capture again and update its graph, as when a slider moves.
  void simulate_edit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reelay
