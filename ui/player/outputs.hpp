#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/media/camera/virtual_camera.hpp"
#include "ui/model/stream_figures.hpp"
#include "ui/player/listener.hpp"
#include "ui/player/player.hpp"
#include "ui/player/recorder.hpp"

namespace reelay::ui {

/// Where the picture goes besides the screen. Each output has its own thread, goes on when the input changes,
/// and ends with a message. For the main thread alone.
class Outputs {
 public:
  Outputs(Player& player, Messages& messages) : player_(player), messages_(messages) {}

  // Those that start something throw if they cannot.
  void save_still(const std::string& path);
  void start_recording(const std::string& path, EncoderOptions encoder);
  void stop_recording() { stop(recording_); }
  void start_stream(const std::string& url, EncoderOptions encoder);
  void stop_stream() { stop(stream_); }
  void start_virtual_camera(const std::string& device);
  void stop_virtual_camera();
  /// Opens it, or with an empty name closes the one that is open. It takes the place of the input's sound.
  void listen_to(const std::string& microphone);

  /// Call often.
  void poll();
  /// Ends the input and completes the outputs. False if any has failed.
  bool finish();

  /// Seconds so far; nothing unless recording.
  std::optional<double> recorded() const;
  /// As of the last `poll`; nothing unless streaming.
  std::optional<StreamFigures> streamed() const;
  /// Its device; empty unless it runs.
  std::string virtual_camera() const { return camera_ ? camera_->device() : ""; }
  /// Null unless a microphone is open.
  const Listener* listener() const { return listener_.get(); }
  bool busy() const { return !files_.empty() || camera_; }

 private:
  struct File {
    std::shared_ptr<Recorder> recorder;
    std::shared_future<void> finished;
  };

  RecordedSound sound() const;
  std::shared_ptr<Recorder> start_file(const std::string& name, const EncoderOptions& encoder,
                                       RecordedSound sound);
  void stop(std::shared_ptr<Recorder>& recorder);
  /// True once it has ended.
  bool poll_file(File& file);
  void keep_frames_coming(const Recorder& recorder);
  void poll_virtual_camera();
  void measure_stream();
  std::int64_t drops_before_sinks() const;

  Player& player_;
  Messages& messages_;
  std::unique_ptr<Listener> listener_;
  std::vector<File> files_;
  std::shared_ptr<Recorder> recording_;
  std::shared_ptr<Recorder> stream_;
  std::deque<std::pair<Clock::time_point, std::int64_t>> sent_bytes_;  ///< Totals of the last moments.
  std::int64_t drops_before_stream_ = 0;
  std::shared_ptr<VirtualCamera> camera_;
  std::shared_future<void> camera_finished_;
  bool failed_ = false;
};

}  // namespace reelay::ui
