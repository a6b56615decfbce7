#include "library/frames_in_order.hpp"

namespace reelay {

FramesInOrder::FramesInOrder(VideoInput& input, OpenedSource opened, bool reads_ahead)
    : input_(input), opened_(std::move(opened)), sequencer_(input.make_sequencer()) {
  if (!reads_ahead) return;
  ahead_.emplace(*opened_.source, ReadAhead::Options{.pins_for = input.backend.get(),
                                                     .on_failure = [this](std::exception_ptr thrown) {
                                                       failure_ = std::move(thrown);
                                                     }});
}

std::optional<Frame> FramesInOrder::read(const std::stop_token& stop) {
  const bool is_first = !std::exchange(has_begun_, true);
  if (!ahead_) return opened_.source->read(stop);
  if (is_first) ahead_->start();
  std::optional<Frame> frame = ahead_->pop(stop);
  if (!frame && ahead_->drained() && failure_) std::rethrow_exception(failure_);
  return frame;
}

std::optional<FrameTime> FramesInOrder::next(ImageLanes& lanes, const Image& result,
                                             const std::stop_token& stop) {
  std::optional<FrameTime> time;
  while (!(time = sequencer_.ready()) && !ended_ && !stop.stop_requested()) {
    if (std::optional<Frame> frame = read(stop)) {
      ++count_;
      sequencer_.push(std::move(*frame));
    } else if (!stop.stop_requested()) {
      ended_ = true;
      sequencer_.end();
    }
    input_.note(opened_.damage());
  }
  if (time) make_frame(sequencer_, lanes, result, stop);
  return time;
}

}  // namespace reelay
