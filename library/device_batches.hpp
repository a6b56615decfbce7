#pragma once

#include <memory>
#include <vector>

#include "library/image_planner.hpp"
#include "pipeline/stream_lane.hpp"

namespace reelay {

/// What `enqueue` does for both kinds of filter. The planner and the back end must outlive it.
class DeviceBatches {
 public:
  DeviceBatches(ImagePlanner& planner, Backend& backend) : planner_(planner), backend_(backend) {}

  /// The images have been checked, and are what the planner's ends say.
  void enqueue(const Image& input, const Image& output, CUstream_st* stream);
  bool was_captured() const { return !captured_.empty(); }

 private:
  /// The memory that runs of one plan use on the device.
  struct Way {
    Way(ImagePlanner& planner, Backend& backend);

    FramePool pool;  ///< Its own, since buffers come back while the lane still works on them.
    Sequencer sequencer;
    std::unique_ptr<StreamLane> lane;
    std::shared_ptr<const Plan> plan;  ///< Of the last call that went well.
  };

  void check_capture(const std::shared_ptr<const Plan>& plan) const;

  ImagePlanner& planner_;
  Backend& backend_;
  std::shared_ptr<Way> way_;
  /// A caller's graph goes on using their memory, so they never get another plan.
  std::vector<std::shared_ptr<Way>> captured_;
};

}  // namespace reelay
