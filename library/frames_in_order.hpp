#pragma once

#include <exception>
#include <optional>

#include "library/video_input.hpp"
#include "pipeline/media/job/open_source.hpp"
#include "pipeline/read_ahead.hpp"

namespace reelay {

/// One pass through a video, from its start. The input must outlive it.
class FramesInOrder {
 public:
  /// With `reads_ahead`, a thread decodes from the first `next` on, and a stop ends only the wait for it.
  FramesInOrder(VideoInput& input, OpenedSource opened, bool reads_ahead);

  /// Has the lanes make the next frame, and gives its time. Nothing at the end, or after a stop.
  std::optional<FrameTime> next(ImageLanes& lanes, const Image& result, const std::stop_token& stop);
  /// After the planner's ends have changed.
  void replan() { sequencer_.replan(input_.planner.pictures(), input_.whole.slates); }

  bool has_begun() const { return has_begun_; }
  /// How many frames the source has had, once it has ended.
  std::optional<std::int64_t> count() const { return ended_ ? std::optional(count_) : std::nullopt; }

 private:
  std::optional<Frame> read(const std::stop_token& stop);

  VideoInput& input_;
  OpenedSource opened_;
  Sequencer sequencer_;
  bool has_begun_ = false;
  bool ended_ = false;
  std::int64_t count_ = 0;
  std::exception_ptr failure_;      ///< Of the reading thread, which sets it before it tells of the end.
  std::optional<ReadAhead> ahead_;  ///< Last, so that its thread ends first.
};

}  // namespace reelay
