#pragma once

#include <memory>
#include <span>
#include <vector>

#include "pipeline/bound_job.hpp"
#include "pipeline/cuda/launches.hpp"
#include "pipeline/lane.hpp"

namespace reelay::cuda {

/// A plan as commands for one lane, with the device memory that they use: upload, launches, downloads.
class FrameProgram {
 public:
  /// `stream` must outlive it.
  FrameProgram(cudaStream_t stream, std::size_t shared_limit)
      : stream_(stream), shared_limit_(shared_limit) {}

  void load(std::shared_ptr<const Plan> plan);
  /// The commands for these frames, which are pinned or on the device. Those that differ from the last call's
  /// are marked as changed. Allocates only for a new plan or kind of frame, so never call it while capturing.
  std::span<Command> bind(const Work& work);
  /// As the last `bind` left them.
  std::span<const Command> commands() const { return commands_; }

 private:
  void lay_out(const Work& work);

  cudaStream_t stream_;
  std::size_t shared_limit_;
  std::shared_ptr<const Plan> plan_;
  DeviceBuffer tables_;
  DeviceBuffer scratch_;
  DeviceBuffer input_;
  std::vector<DeviceBuffer> outputs_;
  std::vector<PlannedLaunch> launches_;

  std::vector<Command> commands_;
  FrameMemories laid_out_for_;
  std::vector<PlanInput> inputs_;
  std::vector<FrameView> output_views_;
};

}  // namespace reelay::cuda
