#include "ui/player/recorder.hpp"

#include <cmath>
#include <vector>

#include "ui/model/view_geometry.hpp"

namespace reelay::ui {

Recorder::Recorder(OutputName name, const EncoderOptions& encoder, Ratio frame_rate, RecordedSound sound,
                   Notify notify)
    : name_(std::move(name)),
      track_(sound.queue || name_.is(OutputName::Kind::url) ? std::optional(StereoTrack(SoundQueue::rate))
                                                            : std::nullopt),
      writer_(name_, encoder, frame_rate, track_ ? track_->side_tracks() : nullptr, std::move(notify)),
      sound_(std::move(sound)) {}

FrameFormat Recorder::choose_format(const ChainOutput& offer) {
  if (!writer_.is_still()) return writer_.choose_format(offer);
  // Viewers of pictures take pixels for square.
  ChainOutput square = offer;
  const Vec size = display_size(offer.format);
  const auto side = [](float length) { return std::min(static_cast<int>(std::lround(length)), max_side); };
  square.format.size = {side(size.x), side(size.y)};
  square.format.pixel_aspect = {};
  return writer_.choose_format(square);
}

void Recorder::set_sound(RecordedSound sound) {
  const std::scoped_lock lock(sound_mutex_);
  sound_ = std::move(sound);
}

RecordedSound Recorder::sound() const {
  const std::scoped_lock lock(sound_mutex_);
  return sound_;
}

bool Recorder::keeps_real_time() const { return name_.is(OutputName::Kind::url) || sound().is_microphone; }

void Recorder::write(const Frame& frame) {
  const auto stamp = clock_.stamp(frame.time, frame.trace.submitted, keeps_real_time());
  if (!stamp) return;
  add_stretch(*stamp);
  constexpr double latest_sound = 1;  // A stream's or a microphone's comes after its picture.
  write_sound(stamp->seconds - latest_sound);
  last_sound_ = sound();
  last_frame_ = frame.time.seconds();

  constexpr int ticks = 90'000;  // The first input's own may be too coarse for the next.
  Frame stamped = frame;
  stamped.time = {
      std::llround(stamp->seconds * ticks), std::llround(frame.time.length() * ticks), {1, ticks}};
  writer_.write(stamped);
  seconds_ = stamp->seconds;
  last_written_ = Clock::now();
}

void Recorder::finish() {
  if (!is_ending_) return;
  add_stretch({seconds_ + clock_.usual_step(), last_frame_});
  write_sound(INFINITY);
  writer_.finish();
}

void Recorder::add_stretch(const RecordingClock::Stamp& stamp) {
  if (!track_) return;
  const auto& [queue, is_microphone] = last_sound_;
  if (is_microphone) {
    stretches_.push_back({queue, to_seconds(clock_.origin().time_since_epoch()) + seconds_, stamp.seconds});
  } else {
    stretches_.push_back({stamp.played_from ? queue : nullptr, stamp.played_from.value_or(0), stamp.seconds});
  }
}

void Recorder::write_sound(double patient_from) {
  constexpr double rounding = 0.005;  // Following it would click.
  for (; !stretches_.empty(); stretches_.pop_front()) {
    const auto& [queue, about_from, end] = stretches_.front();
    const std::int64_t pairs = std::llround(end * SoundQueue::rate) - written_;
    if (pairs <= 0) continue;
    const double from = std::abs(about_from - read_until_) < rounding ? read_until_ : about_from;
    std::vector<float> samples(pairs * SoundQueue::channels);
    if (queue && !queue->copy(from, samples) && end > patient_from) return;
    track_->append(samples);
    written_ += pairs;
    read_until_ = from + static_cast<double>(pairs) / SoundQueue::rate;
  }
}

}  // namespace reelay::ui
