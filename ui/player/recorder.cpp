#include "ui/player/recorder.hpp"

#include <cmath>

namespace reelay::ui {

Recorder::Recorder(const std::string& path, const EncoderOptions& encoder, Ratio frame_rate,
                   std::unique_ptr<Microphone> microphone, Notify notify)
    : microphone_(std::move(microphone)),
      writer_(OutputName(path), encoder, frame_rate, microphone_ ? microphone_->side_tracks() : nullptr,
              std::move(notify)),
      clock_(/*closes_gaps=*/microphone_ == nullptr) {}

void Recorder::finish() {
  if (microphone_) microphone_->stop();
  writer_.finish();
}

void Recorder::write(const Frame& frame) {
  if (microphone_) microphone_->start(frame.trace.submitted);
  const std::optional<double> seconds = clock_.stamp(frame.time);
  if (!seconds) return;
  Frame stamped = frame;
  stamped.time.start = std::llround(*seconds / frame.time.tick.value());
  writer_.write(stamped);
  seconds_ = *seconds;
}

}  // namespace reelay::ui
