#pragma once

#include <atomic>
#include <memory>

#include "pipeline/media/camera/microphone.hpp"
#include "pipeline/media/write/writer.hpp"
#include "ui/model/playback_clock.hpp"

namespace reelay::ui {

/// Writes what is played to a file, on a steady clock of its own. Its failure does not stop the video.
class Recorder final : public Sink {
 public:
  /// `microphone` may be null. With one the recording keeps real time, so a pause shows as a frozen picture.
  Recorder(const std::string& path, const EncoderOptions& encoder, Ratio frame_rate,
           std::unique_ptr<Microphone> microphone, Notify notify);

  SinkTraits traits() const override {
    return {.extra = writer_.traits().extra, .queue_frames = 32, .essential = false};
  }
  FrameFormat choose_format(const ChainOutput& offer) override { return writer_.choose_format(offer); }
  void write(const Frame& frame) override;
  void finish() override;
  void interrupt() noexcept override { writer_.interrupt(); }

  // From any thread.
  double seconds() const { return seconds_; }
  /// True once a picture file has its one frame.
  bool is_full() const { return writer_.is_still() && writer_.frames_written() > 0; }

 private:
  std::unique_ptr<Microphone> microphone_;
  MediaWriter writer_;
  RecordingClock clock_;
  std::atomic<double> seconds_ = 0;
};

}  // namespace reelay::ui
