#pragma once

#include <algorithm>
#include <chrono>

namespace reelay {

using Clock = std::chrono::steady_clock;

inline double to_seconds(Clock::duration time) { return std::chrono::duration<double>(time).count(); }
inline double microseconds(Clock::duration time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

inline Clock::duration from_seconds(double seconds) {
  constexpr double century = 3e9;  // A damaged file's times must not overflow the clock.
  return std::chrono::round<Clock::duration>(
      std::chrono::duration<double>(std::clamp(seconds, -century, century)));
}

}  // namespace reelay
