#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "base/error.hpp"
#include "pipeline/frame.hpp"

struct AVFormatContext;

namespace reelay {

class SideTracks;

/// Records sound for a `MediaWriter`, on a thread of its own.
class Microphone {
 public:
  /// `name` is `default`, a PulseAudio source or an ALSA device such as `hw:1`; `pulse:` or `alsa:` before it
  /// settles which. `duration` is that of the recording, if known. Throws an input error that names the
  /// cause.
  Microphone(const std::string& name, std::optional<double> duration, Notify notify);

  const std::shared_ptr<SideTracks>& side_tracks() const { return tracks_; }
  /// Keeps the sound from `origin` on, which is time 0. Only the first call counts.
  void start(Clock::time_point origin);
  void stop();

 private:
  void listen(const std::stop_token& stop);

  std::string name_;
  Notify notify_;
  std::shared_ptr<AVFormatContext> input_;
  std::shared_ptr<SideTracks> tracks_;
  std::atomic<Clock::time_point> origin_{Clock::time_point::max()};
  std::jthread thread_;
};

}  // namespace reelay
