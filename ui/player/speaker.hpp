#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "ui/model/sound_queue.hpp"

namespace reelay::ui {

/// Plays a queue of sound through SDL. It begins paused.
class Speaker {
 public:
  /// Throws a runtime error if there is no sound device.
  explicit Speaker(std::shared_ptr<SoundQueue> queue);
  ~Speaker();
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;

  /// Plays on so that this time is what is heard now.
  void play_from(double seconds);
  void pause();
  bool playing() const { return playing_; }
  /// The time of the sound that is leaving the device.
  double heard() const;
  /// From 0 to 1.
  void set_gain(float gain) { gain_ = gain; }

 private:
  std::shared_ptr<SoundQueue> queue_;
  std::atomic<float> gain_ = 1;
  std::uint32_t device_ = 0;
  double delay_seconds_ = 0;
  bool playing_ = false;
};

}  // namespace reelay::ui
