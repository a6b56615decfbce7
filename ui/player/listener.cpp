#include "ui/player/listener.hpp"

#include <algorithm>
#include <cmath>

namespace reelay::ui {

Listener::Listener(const std::string& name, Notify notify)
    : name_(name),
      microphone_(
          name, SoundQueue::rate, [this](const SoundBlock& block) { hear(block); }, std::move(notify)) {
  microphone_.start(origin_);
}

void Listener::hear(const SoundBlock& block) {
  const double seconds = to_seconds(origin_.time_since_epoch()) + block.seconds;
  sound_->add({seconds, block.samples});
  sound_->cue(seconds);

  constexpr float fall_per_second = 0.01F;  // 40 dB.
  const float length = static_cast<float>(block.samples.size()) / (SoundQueue::rate * SoundQueue::channels);
  float peak = peak_ * std::pow(fall_per_second, length);
  for (const float sample : block.samples) peak = std::max(peak, std::abs(sample));
  peak_ = peak;
  last_heard_ = Clock::now();
}

float Listener::level() const {
  if (Clock::now() - last_heard_.load() > std::chrono::seconds(1)) return 0;
  return std::clamp(1 + std::log10(peak_ + 1e-6F) / 3, 0.0F, 1.0F);
}

}  // namespace reelay::ui
