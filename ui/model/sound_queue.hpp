#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <span>

#include "pipeline/media/request/reader_options.hpp"

namespace reelay::ui {

/// Decoded stereo sound, each sample at its own time, and a playhead that moves over it. Thread-safe.
/// Where there is no sound the playhead finds silence, so gaps and late starts keep sound and picture in
/// step.
class SoundQueue {
 public:
  static constexpr int rate = 48'000;
  static constexpr int channels = 2;

  void add(const SoundBlock& block);
  void clear();
  /// Moves the playhead. What lies well behind it is forgotten.
  void cue(double seconds);
  /// Fills `samples` from the playhead, and moves it past them.
  void pull(std::span<float> samples, float gain);
  /// Fills `samples` from that time on, which may lie some seconds behind the playhead or before the last
  /// `clear`. False if the end of them is not there.
  bool copy(double seconds, std::span<float> samples) const;
  double playhead() const;
  /// The time at which the sound that has been added ends.
  double end() const;

 private:
  void forget_behind();

  mutable std::mutex mutex_;
  std::deque<float> samples_;
  // Both count single samples from time 0.
  std::int64_t first_ = 0;
  std::int64_t playhead_ = 0;
  // As they were before the last `clear`, for a recording that lags behind a seek.
  std::deque<float> earlier_samples_;
  std::int64_t earlier_first_ = 0;
};

}  // namespace reelay::ui
