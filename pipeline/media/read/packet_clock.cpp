#include "pipeline/media/read/packet_clock.hpp"

#include <algorithm>
#include <cmath>

namespace reelay {
namespace {

/// In a broadcast, a shorter gap is taken for lost signal and kept.
constexpr double longest_gap = 10;
/// How far the streams of one file may end apart.
constexpr double widest_stagger = 2;

}  // namespace

double PacketClock::shift(int stream, std::optional<double> time, double duration) {
  const auto known = tracks_.find(stream);
  if (known == tracks_.end()) {
    if (time) tracks_[stream] = {latest_shift_, *time + latest_shift_, *time + latest_shift_, duration};
    return latest_shift_;
  }
  Track& track = known->second;
  if (!time) return track.shift;
  const bool jumped = is_jump(track, *time + track.shift);
  if (jumped) {
    const double seamless = track.last + track.step - *time;
    const bool another_has_jumped = latest_shift_ != track.shift;
    if (!another_has_jumped || std::abs(latest_shift_ - seamless) > widest_stagger) latest_shift_ = seamless;
    track.shift = latest_shift_;
    has_jumped_ = true;
  }
  const double now = *time + track.shift;
  track.step = duration > 0 ? duration : std::max(now - track.last, 0.0);
  track.before_last = jumped ? now : track.last;
  track.last = now;
  return track.shift;
}

bool PacketClock::is_jump(const Track& track, double time) const {
  if (closes_gaps_ && time > track.last + track.step + longest_gap) return true;
  if (broadcast_) return time < track.last - 0.1;
  // Decoding times may be guessed and out of order here, and one wild time is no new clock.
  return time < std::min(track.last, track.before_last) - std::max(0.5, 8 * track.step);
}

void PacketClock::restart() {
  tracks_.clear();
  latest_shift_ = -origin_;
}

}  // namespace reelay
