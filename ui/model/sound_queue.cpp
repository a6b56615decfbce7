#include "ui/model/sound_queue.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace reelay::ui {
namespace {

std::int64_t sample_at(double seconds) {
  return std::llround(std::clamp(seconds, -1e9, 1e9) * SoundQueue::rate) * SoundQueue::channels;
}

}  // namespace

void SoundQueue::add(const SoundBlock& block) {
  // Containers round their times, and closing such a small gap would click.
  const std::int64_t rounding = sample_at(0.02);
  const std::int64_t most_held = sample_at(30);
  const std::scoped_lock lock(mutex_);
  const std::int64_t start = sample_at(block.seconds);
  const std::int64_t gap = start - first_ - std::ssize(samples_);
  if (samples_.empty() || start < first_ || gap > most_held) {
    samples_.clear();
    first_ = start;
  } else if (std::abs(gap) > rounding) {
    samples_.resize(start - first_);
  }
  if (std::ssize(samples_) < most_held)
    samples_.insert(samples_.end(), block.samples.begin(), block.samples.end());
}

void SoundQueue::clear() {
  const std::scoped_lock lock(mutex_);
  if (samples_.empty()) return;
  earlier_samples_ = std::exchange(samples_, {});
  earlier_first_ = first_;
}

void SoundQueue::cue(double seconds) {
  const std::scoped_lock lock(mutex_);
  playhead_ = sample_at(seconds);
  forget_behind();
}

void SoundQueue::pull(std::span<float> samples, float gain) {
  const std::scoped_lock lock(mutex_);
  for (float& sample : samples) {
    const std::int64_t index = playhead_++ - first_;
    sample = index >= 0 && index < std::ssize(samples_) ? samples_[index] * gain : 0;
  }
  forget_behind();
}

bool SoundQueue::copy(double seconds, std::span<float> samples) const {
  const std::scoped_lock lock(mutex_);
  std::int64_t place = sample_at(seconds);
  bool is_there = false;
  for (float& sample : samples) {
    const bool is_recent = place >= first_ && place - first_ < std::ssize(samples_);
    const std::deque<float>& held = is_recent ? samples_ : earlier_samples_;
    const std::int64_t index = place++ - (is_recent ? first_ : earlier_first_);
    is_there = index >= 0 && index < std::ssize(held);
    sample = is_there ? held[index] : 0;
  }
  return is_there;
}

double SoundQueue::playhead() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<double>(playhead_) / (rate * channels);
}

double SoundQueue::end() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<double>(first_ + std::ssize(samples_)) / (rate * channels);
}

/// Some is kept, since a pause leaves the playhead ahead of the picture, and a recording's encoder lags.
void SoundQueue::forget_behind() {
  const std::int64_t old =
      std::clamp<std::int64_t>(playhead_ - sample_at(5) - first_, 0, std::ssize(samples_));
  samples_.erase(samples_.begin(), samples_.begin() + old);
  first_ += old;
}

}  // namespace reelay::ui
