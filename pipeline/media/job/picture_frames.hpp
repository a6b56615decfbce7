#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "pipeline/media/job/open_source.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

/// An input's frames as a further picture needs them: all in the first one's format, timed from 0, and round
/// and round if it is a file.
class PictureFrames final : public Source {
 public:
  /// Opens the input, and throws as `open_source` does.
  PictureFrames(const InputName& name, const std::shared_ptr<Backend>& backend, Notify notify,
                const std::stop_token& stop);

  bool is_live() const { return live_; }
  bool is_still() const { return still_; }
  bool can_seek() const { return seekable_; }

  std::optional<Frame> read(const std::stop_token& stop) override;
  Overflow overflow() const override { return live_ ? Overflow::drop_oldest : Overflow::block; }
  void seek(double seconds) override { goal_ = seconds; }

 private:
  std::optional<Frame> read_stored(const std::stop_token& stop);
  void go_to(double seconds, const std::stop_token& stop);
  void tell_of_the_end();
  Frame in_first_format(Frame frame);

  const std::string label_;
  const Notify notify_;
  const OpenedSource opened_;
  const bool live_;
  const bool seekable_;
  bool still_ = false;

  std::deque<Frame> read_early_;  ///< To tell a still from a video.
  FrameFormat format_;
  std::shared_ptr<Backend> cpu_;  ///< This and the next are for frames of another format.
  std::shared_ptr<const Plan> fitting_;

  double origin_ = 0;  ///< This and the next are on the input's own clock.
  double last_end_ = 0;
  std::optional<double> length_;  ///< Once the end has been seen, since a header's may be the sound's.
  double laps_ = 0;
  std::optional<double> goal_;
};

}  // namespace reelay
