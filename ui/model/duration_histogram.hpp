#pragma once

#include <array>
#include <cstdint>

namespace reelay::ui {

/// Counts any number of durations in fixed memory, each to within 1%.
class DurationHistogram {
 public:
  void add(double microseconds);
  std::int64_t count() const { return count_; }
  double quantile_us(double share) const;

 private:
  std::array<std::int64_t, 1000> bins_{};
  std::int64_t count_ = 0;
};

}  // namespace reelay::ui
