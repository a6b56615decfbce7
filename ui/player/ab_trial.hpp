#pragma once

#include <memory>
#include <vector>

#include "pipeline/bench/bench_runner.hpp"
#include "pipeline/pipeline.hpp"
#include "ui/model/ab_statistics.hpp"

namespace reelay::ui {

/// Measures graph mode against stream mode on one set of frames, round by round. For one thread.
class AbTrial {
 public:
  /// The samples have one format. Throws if the chain cannot apply to it.
  AbTrial(const std::shared_ptr<Backend>& backend, const Settings& settings,
          const std::vector<Frame>& samples);

  /// One short block in each mode. They take turns to go first, so that drift favours neither.
  void run_round();
  /// Of the latest rounds.
  const AbReport& report() const { return report_; }

 private:
  std::shared_ptr<const Plan> plan_;
  BenchRunner plain_;
  BenchRunner timed_;  ///< Apart, because timing on the GPU slows submission.
  BenchRunner on_device_;
  AbReport report_;
  bool graph_first_ = true;
};

/// A real chain of many small kernels, which are the layers of its networks.
Chain background_chain();
/// Where graphs matter most: frames so small, and filters so many, that launches limit the rate.
Chain long_chain();
std::vector<Frame> small_frames(FramePool& pool);

}  // namespace reelay::ui
