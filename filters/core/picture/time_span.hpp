#pragma once

#include <algorithm>

namespace reelay {

/// Seconds on the input's clock, from `from` up to `to`.
struct TimeSpan {
  double from = 0;
  double to = 0;

  /// A frame that starts at a typed time starts there, however both were rounded.
  static constexpr double slack = 1e-6;

  bool holds(double seconds) const { return seconds + slack >= from && seconds + slack < to; }
  bool meets(TimeSpan other) const {
    return holds(other.from) || (other.from < from && other.to > from + slack);
  }
  TimeSpan joined(TimeSpan other) const { return {std::min(from, other.from), std::max(to, other.to)}; }

  bool operator==(const TimeSpan&) const = default;
};

}  // namespace reelay
