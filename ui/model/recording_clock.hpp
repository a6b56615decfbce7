#pragma once

#include <optional>

#include "pipeline/frame.hpp"

namespace reelay::ui {

/// Gives a recording steady times, although the video that it records is paused, looped and sought.
class RecordingClock {
 public:
  struct Stamp {
    double seconds = 0;  ///< In the recording.
    /// The video's time at which the stretch since the last frame began. Nothing if it stood still.
    std::optional<double> played_from;
  };

  /// For a frame that was shown at `now`. Pauses are left out, unless the recording keeps `real_time`.
  /// Nothing for a frame that only repeats the last, and is not needed to keep that.
  std::optional<Stamp> stamp(const FrameTime& time, Clock::time_point now, bool real_time);
  /// When a recording in real time began.
  Clock::time_point origin() const { return origin_; }
  double usual_step() const { return usual_step_; }

 private:
  std::optional<double> last_source_;
  Clock::time_point origin_;
  double last_stamp_ = 0;
  double usual_step_ = 1.0 / 30;
  bool was_held_ = false;
};

}  // namespace reelay::ui
