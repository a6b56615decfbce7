#pragma once

#include <memory>
#include <span>
#include <vector>

#include "pipeline/bound_job.hpp"
#include "pipeline/cuda/launches.hpp"
#include "pipeline/lane.hpp"

namespace reelay::cuda {

/// An event for each of a plan's handovers, made when it is first asked for.
class HandoverEvents : public Handovers {
 public:
  cudaEvent_t at(std::size_t handover);

 private:
  std::vector<Event> events_;
};

/// A plan as commands for one lane, with the device memory that is the lane's own: uploads, launches with the
/// handovers between them, and downloads.
class FrameProgram {
 public:
  struct Commands {
    std::span<Command> for_stills;  ///< They come first, and rest in all runs but one.
    std::span<Command> for_each_run;
  };

  /// `stream` must outlive it.
  FrameProgram(cudaStream_t stream, std::size_t shared_memory)
      : stream_(stream), shared_memory_(shared_memory) {}

  const std::shared_ptr<HandoverEvents>& handovers() const { return handovers_; }

  /// As `Lane::follow`.
  void follow(std::shared_ptr<HandoverEvents> previous) { previous_ = std::move(previous); }

  void load(std::shared_ptr<const Plan> plan);

  /// The commands for this work. Those that differ from the last call's are marked as changed. Allocates only
  /// for a new plan or kind of frame, so never call it while capturing.
  Commands bind(const Work& work);

  /// Those for each run, as the last `bind` left them.
  std::span<const Command> commands() const { return std::span(commands_).subspan(still_commands_); }

 private:
  /// Which segment's upload, which launch or which output's download a command is.
  struct Purpose {
    enum class Kind : std::uint8_t { upload, launch, download, signal };
    Kind kind = Kind::signal;
    std::size_t index = 0;
  };

  void lay_out(const Work& work);
  void add_uploads(const Work& work, bool of_stills);
  Transfer idle_upload();
  bool needs_breaks() const;
  void add_stage(std::size_t stage);
  void add(Purpose purpose, decltype(Command::action) action, bool beside_the_last = false);
  void bind_launch(const Work& work, const LaneMemory& memory, const PlannedLaunch& launch,
                   Command& command) const;

  cudaStream_t stream_;
  std::size_t shared_memory_;
  std::shared_ptr<HandoverEvents> handovers_ = std::make_shared<HandoverEvents>();
  std::shared_ptr<HandoverEvents> previous_;
  std::shared_ptr<const Plan> plan_;
  HandoverEvents breaks_;
  TableBlock tables_;
  DeviceBuffer scratch_;
  std::vector<DeviceBuffer> outputs_;
  std::vector<PlannedLaunch> launches_;

  PinnedMemory idle_host_byte_;
  DeviceMemory idle_device_byte_;

  std::vector<Command> commands_;
  std::vector<Purpose> purposes_;  ///< One for each command.
  std::size_t still_commands_ = 0;
  Transfers laid_out_for_;
  std::vector<FrameView> output_views_;
};

}  // namespace reelay::cuda
