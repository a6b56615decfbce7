#pragma once

#include <memory>

#include "library/image_lanes.hpp"
#include "library/image_planner.hpp"
#include "pipeline/media/job/convert_job.hpp"

namespace reelay {

/// What the two ways of reading a `Video` share.
struct VideoInput {
  /// One that plans for the whole video, wherever in it the frames come from. It must not outlive this.
  Sequencer make_sequencer();
  /// Keeps the worst that any reading has met.
  void note(const Damage& met);

  ConvertJob job;  ///< Without an output.
  std::shared_ptr<Backend> backend;
  Notify notify;
  ImagePlanner planner;
  InputFacts facts;
  ChainInput whole;  ///< Of the first frame.
  Damage damage;
};

/// Gives the lanes the runs that make the sequencer's next frame, which is `ready`.
void make_frame(Sequencer& sequencer, ImageLanes& lanes, const Image& result, const std::stop_token& stop);

}  // namespace reelay
