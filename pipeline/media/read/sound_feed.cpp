#include "pipeline/media/read/sound_feed.hpp"

#include <algorithm>

namespace reelay {

SoundFeed::SoundFeed(const AVStream& stream, int rate, std::function<void(const SoundBlock&)> on_sound)
    : stream_index_(stream.index),
      time_base_(stream.time_base),
      on_sound_(std::move(on_sound)),
      decoder_(*stream.codecpar, stream.time_base, {AV_SAMPLE_FMT_FLT, rate, AV_CH_LAYOUT_STEREO},
               [this](const AVFrame& samples, double seconds) { give(samples, seconds); }) {}

void SoundFeed::push(AvPacket packet) {
  if (packet->pts != AV_NOPTS_VALUE) pushed_until_ = to_seconds(packet->pts, time_base_);
  constexpr double warm_up = 0.5;       // A decoder needs some sound before the first that counts.
  constexpr std::size_t most = 20'000;  // Several minutes, when the video has ended and the sound goes on.
  if (pushed_until_ >= from_ - warm_up && waiting_.size() < most) waiting_.push_back(std::move(packet));
}

void SoundFeed::deliver_until(double seconds) {
  // A packet without a time has the lowest, so it goes at once.
  while (!waiting_.empty() && to_seconds(waiting_.front()->pts, time_base_) <= seconds) {
    decoder_.decode(waiting_.front().get());
    waiting_.pop_front();
  }
}

void SoundFeed::restart_at(double seconds) {
  waiting_.clear();
  decoder_.flush();
  from_ = seconds;
  pushed_until_ = -1;
}

void SoundFeed::give(const AVFrame& samples, double seconds) const {
  const AVRational tick{1, samples.sample_rate};
  const std::int64_t early = std::max<std::int64_t>(to_ticks(from_ - seconds, tick), 0);
  if (early >= samples.nb_samples) return;
  const std::span all(reinterpret_cast<const float*>(samples.data[0]), 2 * samples.nb_samples);
  on_sound_({seconds + to_seconds(early, tick), all.subspan(2 * early)});
}

}  // namespace reelay
