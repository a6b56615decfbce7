#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/media/camera/microphone.hpp"
#include "pipeline/media/camera/virtual_camera.hpp"
#include "pipeline/media/job/convert_job.hpp"
#include "ui/player/player.hpp"

namespace reelay::ui {

class Recorder;

/// Where the picture goes besides the screen. Each output has its own thread, so neither the window nor
/// another output holds it up, and each ends with a message. For the main thread alone.
class Outputs {
 public:
  Outputs(Player& player, Messages& messages) : player_(player), messages_(messages) {}

  // Those that start something throw if they cannot.
  void save_still(const std::string& path);
  void start_recording(const std::string& path, EncoderOptions encoder);
  void stop_recording();
  void start_virtual_camera(const std::string& device);
  void stop_virtual_camera();
  /// Converts the whole input, beside the video that is playing.
  void start_export(const ConvertJob& job);
  void cancel_export();

  /// Call often.
  void poll();
  /// After the player has finished. Cancels an export. False if any output has failed.
  bool finish();

  /// Seconds so far; nothing unless recording.
  std::optional<double> recorded() const;
  /// From 0 to 1; nothing unless exporting.
  std::optional<double> exported() const;
  /// Its device; empty unless it runs.
  std::string virtual_camera() const;
  /// Whether anything runs that a measurement would disturb.
  bool busy() const { return !files_.empty() || camera_ || export_; }

 private:
  struct File {
    OutputName name;
    std::shared_ptr<Recorder> recorder;
    std::shared_future<void> finished;
  };

  std::shared_ptr<Recorder> start_file(const std::string& path, const EncoderOptions& encoder,
                                       std::unique_ptr<Microphone> microphone);
  void poll_virtual_camera();
  void end_export();

  Player& player_;
  Messages& messages_;
  std::vector<File> files_;
  std::shared_ptr<Recorder> recording_;
  std::shared_ptr<VirtualCamera> camera_;
  std::shared_future<void> camera_finished_;
  bool failed_ = false;

  std::string export_path_;
  std::atomic<double> export_share_ = 0;
  std::optional<Task<ConvertReport>> export_;
};

}  // namespace reelay::ui
