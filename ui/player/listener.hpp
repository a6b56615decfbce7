#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "pipeline/media/camera/microphone.hpp"
#include "ui/model/sound_queue.hpp"

namespace reelay::ui {

/// An open microphone, for the level meter and any number of recordings.
class Listener {
 public:
  /// Throws an input error that names the cause.
  Listener(const std::string& name, Notify notify);

  const std::string& name() const { return name_; }
  /// The last few seconds. Its times are `Clock`'s, in seconds from that one's epoch.
  std::shared_ptr<const SoundQueue> sound() const { return sound_; }
  /// The recent peak, from 0 for -60 dB to 1 for full scale.
  float level() const;

 private:
  void hear(const SoundBlock& block);

  const std::string name_;
  const Clock::time_point origin_ = Clock::now();
  const std::shared_ptr<SoundQueue> sound_ = std::make_shared<SoundQueue>();
  std::atomic<float> peak_ = 0;
  std::atomic<Clock::time_point> last_heard_{origin_};
  Microphone microphone_;
};

}  // namespace reelay::ui
