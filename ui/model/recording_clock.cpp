#include "ui/model/recording_clock.hpp"

#include <algorithm>
#include <utility>

namespace reelay::ui {

std::optional<RecordingClock::Stamp> RecordingClock::stamp(const FrameTime& time, Clock::time_point now,
                                                           bool real_time) {
  constexpr double longest_gap = 1;  // A longer one is a seek, and no run of dropped frames.
  constexpr double shortest_hold = 0.15;
  const std::optional<double> earlier = std::exchange(last_source_, time.seconds());
  if (!earlier) {
    origin_ = now;
    if (time.duration > 0) usual_step_ = time.length();
    return Stamp{};
  }
  const double step = time.seconds() - *earlier;
  const double by_the_wall = to_seconds(now - origin_);
  if (step == 0 && (!real_time || by_the_wall - last_stamp_ < shortest_hold)) return std::nullopt;
  const bool flows = !std::exchange(was_held_, step == 0) && step > 0 && step <= longest_gap;
  if (real_time && !flows) {
    last_stamp_ = std::max(by_the_wall, last_stamp_ + usual_step_ / 2);
    return Stamp{last_stamp_};
  }
  if (flows) usual_step_ = step;
  last_stamp_ += usual_step_;
  if (!real_time) origin_ = now - from_seconds(last_stamp_);
  return Stamp{last_stamp_, earlier};
}

}  // namespace reelay::ui
