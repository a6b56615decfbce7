#include "ui/model/playback_clock.hpp"

#include <algorithm>

namespace reelay::ui {
namespace {

// All in seconds.
constexpr double longest_frame = 10;  // A longer gap is a jump in the file's clock, not a still picture.
constexpr double noticeably_late = 0.08;
constexpr double hopelessly_late = 1;
constexpr double longest_freeze = 0.15;

}  // namespace

Clock::time_point PlaybackClock::due(double frame_seconds, Clock::time_point now) {
  const double step = frame_seconds - last_frame_seconds_;
  last_frame_seconds_ = frame_seconds;
  const double lateness = position(now).value_or(frame_seconds) - frame_seconds;
  if (!origin_ || step < 0 || step > longest_frame || lateness > hopelessly_late)
    origin_ = now - from_seconds(frame_seconds);
  return *origin_ + from_seconds(frame_seconds);
}

PlaybackClock::Verdict PlaybackClock::judge(Clock::time_point due, Clock::time_point now) {
  if (to_seconds(now - due) > noticeably_late && to_seconds(now - last_shown_) < longest_freeze)
    return Verdict::skip;
  last_shown_ = now;
  return Verdict::show;
}

std::optional<double> PlaybackClock::position(Clock::time_point now) const {
  if (!origin_) return std::nullopt;
  return to_seconds(now - *origin_);
}

void PlaybackClock::follow(double heard_seconds, Clock::time_point now) {
  if (!origin_) return;
  // A card reports its place in whole buffers. Small steps keep that coarseness out of the frame times.
  constexpr double share = 0.05;
  constexpr double largest_step = 0.002;
  const double ahead = to_seconds(now - *origin_) - heard_seconds;
  *origin_ += from_seconds(std::clamp(ahead * share, -largest_step, largest_step));
}

}  // namespace reelay::ui
