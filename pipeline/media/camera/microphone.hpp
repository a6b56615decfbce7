#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/error.hpp"
#include "pipeline/frame.hpp"
#include "pipeline/media/request/reader_options.hpp"

struct AVFormatContext;

namespace reelay {

class SideTracks;
class SoundFeed;

struct SoundInput {
  std::string name;  ///< As a `Microphone` takes it.
  std::string description;
};

/// The sound server's sources, or ALSA's devices where there is no server.
std::vector<SoundInput> list_sound_inputs();

/// Records sound for a `MediaWriter`, on a thread of its own.
class Microphone {
 public:
  /// `name` is `default`, a PulseAudio source or an ALSA device such as `hw:1`; `pulse:` or `alsa:` before it
  /// settles which. `duration` is that of the recording, if known. Throws an input error that names the
  /// cause.
  Microphone(const std::string& name, std::optional<double> duration, Notify notify);
  /// Gives the sound to `on_sound`, at that rate and on its own thread, and has no side tracks.
  Microphone(const std::string& name, int rate, std::function<void(const SoundBlock&)> on_sound,
             Notify notify);
  ~Microphone();
  Microphone(const Microphone&) = delete;
  Microphone& operator=(const Microphone&) = delete;

  const std::shared_ptr<SideTracks>& side_tracks() const { return tracks_; }
  /// Keeps the sound from `origin` on, which is time 0. Only the first call counts.
  void start(Clock::time_point origin);
  void stop();

 private:
  void start_thread();
  void listen(const std::stop_token& stop);

  std::string name_;
  Notify notify_;
  std::shared_ptr<AVFormatContext> input_;
  std::shared_ptr<SideTracks> tracks_;
  std::unique_ptr<SoundFeed> feed_;
  std::atomic<Clock::time_point> origin_{Clock::time_point::max()};
  std::jthread thread_;
};

}  // namespace reelay
