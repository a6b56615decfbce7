#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/frame.hpp"

namespace reelay {

/// The repeats of one measurement, in microseconds per frame.
struct Timing {
  double median = 0;
  double low = 0;  ///< The lower quartile.
  double high = 0;
  double submit = 0;  ///< The median of the CPU's time to submit a frame.
  std::optional<std::uint64_t> digest;
};

/// One choice of lanes, memory and fusion, in both modes unless one was ruled out.
struct ModeRace {
  int lanes = 1;
  bool on_device = false;
  bool fused = true;
  int kernels = 0;               ///< For each frame.
  std::size_t shared_bytes = 0;  ///< The most that a block of any of them needs.
  std::optional<Timing> graph;
  std::optional<Timing> stream;
  std::optional<Timing> copies;  ///< The upload and download alone.
};

/// What a lane pays for its graph, outside the time per frame.
struct GraphCost {
  bool fused = true;
  double capture_us = 0;
  double instantiate_us = 0;
  double update_us = 0;
  std::size_t bytes = 0;
};

struct CpuRun {
  bool fused = true;
  Timing timing;
};

/// All that was measured for one chain on frames of one format.
struct WorkloadResult {
  std::string name;  ///< Short, for tables.
  std::string chain;
  FrameFormat format;
  std::size_t working_set_bytes = 0;
  std::vector<ModeRace> races;
  std::vector<GraphCost> graph_costs;
  std::vector<CpuRun> cpu_runs;

  /// Whether all runs on the GPU with the same fusion gave the same pixels.
  bool digests_agree() const;
};

struct BenchResults {
  std::optional<std::string> gpu;
  std::string cpu;
  int repeats = 0;
  std::vector<WorkloadResult> workloads;
};

/// "graph 1.8x faster", or "no difference" when it is under 3% or the quartiles overlap. Empty without both
/// modes.
std::string verdict(const ModeRace& race);

}  // namespace reelay
