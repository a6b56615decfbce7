#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "pipeline/media/tracks/stereo_track.hpp"
#include "pipeline/media/write/writer.hpp"
#include "ui/model/recording_clock.hpp"
#include "ui/model/sound_queue.hpp"

namespace reelay::ui {

struct RecordedSound {
  std::shared_ptr<const SoundQueue> queue;  ///< Null for silence.
  bool is_microphone = false;               ///< Its times are then a `Listener`'s, and else the video's.
};

/// Writes what is played to a file or a URL, on a steady clock of its own. Its failure does not stop the
/// video, and it may serve one pipeline after another.
///
/// A stream, or a recording with a microphone, keeps real time, so a pause shows as a frozen picture.
class Recorder final : public Sink {
 public:
  /// A file has a sound track only if there is sound to begin with.
  Recorder(OutputName name, const EncoderOptions& encoder, Ratio frame_rate, RecordedSound sound,
           Notify notify);

  SinkTraits traits() const override {
    return {.extra = writer_.traits().extra, .queue_frames = 32, .essential = false};
  }
  FrameFormat choose_format(const ChainOutput& offer) override;
  void write(const Frame& frame) override;
  /// Completes the output, but only after `end`.
  void finish() override;
  void interrupt() noexcept override { writer_.interrupt(); }

  // From any thread.
  void set_sound(RecordedSound sound);
  void end() { is_ending_ = true; }

  const OutputName& name() const { return name_; }
  const MediaWriter& writer() const { return writer_; }
  bool has_sound_track() const { return track_.has_value(); }
  bool is_ending() const { return is_ending_; }
  bool keeps_real_time() const;
  double seconds() const { return seconds_; }
  Clock::time_point last_written() const { return last_written_; }

 private:
  /// The sound from one frame to the next.
  struct Stretch {
    std::shared_ptr<const SoundQueue> queue;
    double from = 0;  ///< In the queue.
    double end = 0;   ///< In the recording.
  };

  RecordedSound sound() const;
  void add_stretch(const RecordingClock::Stamp& stamp);
  /// Leaves those stretches that end after `patient_from` and whose sound has yet to come.
  void write_sound(double patient_from);

  const OutputName name_;
  std::optional<StereoTrack> track_;
  MediaWriter writer_;
  std::atomic<bool> is_ending_ = false;
  std::atomic<double> seconds_ = 0;
  std::atomic<Clock::time_point> last_written_ = Clock::now();

  mutable std::mutex sound_mutex_;
  RecordedSound sound_;

  // The sink's thread's own.
  RecordingClock clock_;
  RecordedSound last_sound_;
  double last_frame_ = 0;  ///< On the video's clock.
  std::deque<Stretch> stretches_;
  std::int64_t written_ = 0;  ///< Pairs of samples.
  double read_until_ = 0;     ///< In the queue.
};

}  // namespace reelay::ui
