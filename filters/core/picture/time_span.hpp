#pragma once

namespace reelay {

/// Seconds on the input's clock, from `from` up to `to`.
struct TimeSpan {
  double from = 0;
  double to = 0;

  bool operator==(const TimeSpan&) const = default;
};

}  // namespace reelay
