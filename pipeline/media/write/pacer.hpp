#pragma once

#include <optional>
#include <stop_token>

#include "base/clock.hpp"
#include "base/pause.hpp"

namespace reelay {

/// Holds frames until their time, for a live output whose source does not.
class Pacer {
 public:
  /// For one thread.
  void wait_until_due(double seconds) {
    const Clock::duration since_origin = from_seconds(seconds);
    const Clock::time_point now = Clock::now();
    const Clock::duration early = origin_.value_or(now) + since_origin - now;
    // After a stall or a jump in the times it goes on from here, and neither rushes nor freezes.
    if (!origin_ || early < -std::chrono::milliseconds(500) || early > std::chrono::seconds(10))
      origin_ = now - since_origin;
    pause_for(*origin_ + since_origin - now, stop_.get_token());
  }

  /// From any thread: it waits no more.
  void interrupt() noexcept { stop_.request_stop(); }

 private:
  std::optional<Clock::time_point> origin_;  ///< When the frames' time was 0.
  std::stop_source stop_;
};

}  // namespace reelay
