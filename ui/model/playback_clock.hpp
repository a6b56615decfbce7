#pragma once

#include <cstdint>
#include <optional>

#include "pipeline/frame.hpp"

namespace reelay::ui {

/// Maps a video's own times, in seconds, to the wall clock.
class PlaybackClock {
 public:
  enum class Verdict : std::uint8_t { show, skip };

  /// Forgets the mapping, so that the next frame is due at once. For a start, a seek or the end of a pause.
  void reset() { origin_.reset(); }
  /// When to show the frame. The clock starts afresh here after a reset, when the video's times jump, and
  /// when playing has fallen too far behind to catch up.
  Clock::time_point due(double frame_seconds, Clock::time_point now);
  /// Late frames are skipped so that the picture catches up with the sound, but never so many that it
  /// freezes.
  Verdict judge(Clock::time_point due, Clock::time_point now);
  /// The video's time at `now`; nothing between a reset and the next frame.
  std::optional<double> position(Clock::time_point now) const;
  /// Leans towards the time of the sound being heard, since a sound card has a clock of its own.
  void follow(double heard_seconds, Clock::time_point now);

 private:
  std::optional<Clock::time_point> origin_;  ///< When the video's time was 0.
  double last_frame_seconds_ = 0;
  Clock::time_point last_shown_;
};

}  // namespace reelay::ui
