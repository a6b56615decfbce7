#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "pipeline/frame.hpp"

namespace reelay {

/// Gives frames times that always rise. A good time is kept; frames whose times are missing, repeated or wild
/// are spread between their neighbours, and only those wait here.
class FrameClock {
 public:
  FrameClock(Ratio source_tick, Ratio frame_rate);

  /// `start` and `duration` are in the source's ticks; a duration of 0 is unknown. `delay` is seconds
  /// that are added to the start.
  void push(Frame frame, std::optional<std::int64_t> start, std::int64_t duration, double delay = 0);
  /// At the end: lets all waiting frames go.
  void finish();
  std::optional<Frame> pop();
  /// After a seek.
  void restart();

 private:
  std::int64_t on_grid(std::int64_t start) const;
  void release(Frame frame, std::int64_t start);
  void release_oldest(std::int64_t start);
  void release_leap();

  Ratio source_tick_;
  Ratio tick_;
  double period_;  ///< Ticks from frame to frame, nominally.
  std::optional<std::int64_t> first_;
  std::optional<std::int64_t> last_;
  std::optional<Frame> leap_;  ///< Far ahead of the last. The next frame tells whether its time is true.
  std::deque<Frame> untimed_;
  std::deque<Frame> ready_;
};

}  // namespace reelay
