#pragma once

#include <deque>

#include "ui/model/ab_statistics.hpp"
#include "ui/model/duration_histogram.hpp"

namespace reelay::ui {

/// The figures of the video on the screen.
class Meter {
 public:
  /// A frame has reached its texture. `waited` is how long it lay finished while the window was busy or
  /// waited for the display.
  void add(const FrameTrace& trace, Clock::duration waited, Clock::time_point now);
  /// Takes the totals so far, and forgets what is no longer recent.
  void update(const Drops& drops, Clock::time_point now);

  /// Frames a second, lately.
  double rate() const;
  const Drops& drops() const { return drops_.back().second; }
  Drops recent_drops() const { return drops() - drops_.front().second; }
  /// From submitting a frame to its being ready to draw, without and with the wait.
  const DurationHistogram& latency() const { return latency_; }
  const DurationHistogram& latency_with_wait() const { return latency_with_wait_; }
  const DurationHistogram& submit(Mode mode) const { return submit_[mode]; }

 private:
  std::deque<Clock::time_point> shown_;
  std::deque<std::pair<Clock::time_point, Drops>> drops_{{}};
  DurationHistogram latency_;
  DurationHistogram latency_with_wait_;
  PerMode<DurationHistogram> submit_;
};

}  // namespace reelay::ui
