#include "pipeline/media/tracks/sound_converter.hpp"

extern "C" {
#include <libavutil/audio_fifo.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "pipeline/media/libav/sound_decoder.hpp"
#include "pipeline/media/mux/sound_encoder.hpp"

namespace reelay {

/// A track's samples that wait for the encoder. They begin at `encoded_until_`.
struct SoundConverter::Input {
  Input(SoundConverter& owner, const SideTrack& track, const SampleRequest& request)
      : index(track.index),
        format(request.format),
        channels(std::popcount(request.speakers)),
        decoder(
            *track.parameters, track.time_base, request,
            [this, &owner](const AVFrame& decoded, double seconds) { owner.place(*this, decoded, seconds); }),
        samples(allocated(av_audio_fifo_alloc(format, channels, 1)), av_audio_fifo_free) {}

  int waiting() const { return av_audio_fifo_size(samples.get()); }

  void add(const AVFrame& frame, int first, int count) const {
    const bool planar = av_sample_fmt_is_planar(format) != 0;
    const int step = av_get_bytes_per_sample(format) * (planar ? 1 : channels);
    std::vector<void*> planes(planar ? channels : 1);
    for (std::size_t plane = 0; plane < planes.size(); ++plane)
      planes[plane] = frame.extended_data[plane] + first * step;
    succeed(av_audio_fifo_write(samples.get(), planes.data(), count), "queue sound");
  }

  /// Of a mono input.
  void move_to_channel(AVFrame& block, int channel) const {
    const int bytes = av_get_bytes_per_sample(format);
    std::vector<std::uint8_t> mono(static_cast<std::size_t>(block.nb_samples) * bytes);
    void* plane = mono.data();
    const int count = av_audio_fifo_read(samples.get(), &plane, block.nb_samples);
    const bool planar = av_sample_fmt_is_planar(format) != 0;
    std::uint8_t* into = planar ? block.extended_data[channel] : block.extended_data[0] + channel * bytes;
    const int step = planar ? bytes : bytes * block.ch_layout.nb_channels;
    for (int sample = 0; sample < count; ++sample)
      std::copy_n(&mono[sample * bytes], bytes, into + sample * step);
  }

  int index;
  AVSampleFormat format;
  int channels;
  SoundDecoder decoder;
  std::unique_ptr<AVAudioFifo, decltype(&av_audio_fifo_free)> samples;
  bool has_begun = false;
};

SoundConverter::SoundConverter(const TrackJob& job, AvCodec encoder, ChannelSource source, Notify notify)
    : job_(job),
      encoder_(std::move(encoder)),
      notify_(source.first_channel ? nullptr : std::move(notify)),
      block_(encoder_->frame_size > 0 ? encoder_->frame_size : 1024) {
  const SampleRequest request{encoder_->sample_fmt, encoder_->sample_rate,
                              source.right != nullptr ? AV_CH_LAYOUT_MONO : encoder_->ch_layout.u.mask,
                              source.first_channel};
  for (const SideTrack* track : {&job.track, source.right}) {
    if (track != nullptr) inputs_.push_back(std::make_unique<Input>(*this, *track, request));
  }
  tell_of_mix_down(job.track.widest_shape());
}

SoundConverter::~SoundConverter() = default;

bool SoundConverter::write(AvPacket packet) {
  Input& input = packet->stream_index == inputs_.back()->index ? *inputs_.back() : *inputs_.front();
  const SoundShape before = input.decoder.source_shape();
  const bool whole = input.decoder.decode(packet.get());
  // One packet's shape may be damage.
  if (whole && before.channels > 0 && before == input.decoder.source_shape()) tell_of_mix_down(before);
  return whole;
}

void SoundConverter::finish() {
  for (const auto& input : inputs_) input->decoder.decode(nullptr);
  encode_waiting(true);
  send(nullptr);
}

void SoundConverter::tell_of_mix_down(const SoundShape& source) {
  const SoundShape output(encoder_->sample_rate, encoder_->ch_layout);
  if (!notify_ || has_room_for(output, source)) return;
  std::exchange(notify_,
                nullptr)(fmt::format("{} is mixed down from {} to {} for {}", job_.track.name,
                                     channels_text(source), channels_text(output), encoder_->codec->name));
}

void SoundConverter::place(Input& input, const AVFrame& samples, double seconds) {
  const AVRational tick = encoder_->time_base;
  const std::int64_t start = to_ticks(seconds - job_.span.origin, tick);
  const std::int64_t end = to_ticks(job_.span.end - job_.span.origin, tick);
  if (start >= end || start + samples.nb_samples <= 0) return;
  // Sound that begins late does so in the output too, if the container has a way to say it. Of a pair, the
  // other track may begin earlier.
  if (!std::exchange(has_begun_, true) && !job_.muxer.kind().has_fixed_rate() && inputs_.size() == 1)
    encoded_until_ = std::max<std::int64_t>(start, 0);
  const std::int64_t gap = start - (encoded_until_ + input.waiting());

  std::int64_t overlap = 0;
  if (!std::exchange(input.has_begun, true) || std::abs(gap) > to_ticks(sound_jitter, tick)) {
    if (gap > 0 && gap < to_ticks(longest_silence, tick)) add_silence(input, gap);
    overlap = std::max<std::int64_t>(-gap, 0);
  }
  const std::int64_t count = std::min(samples.nb_samples - overlap, end - encoded_until_ - input.waiting());
  if (count > 0) input.add(samples, static_cast<int>(overlap), static_cast<int>(count));
  encode_waiting(false);
}

void SoundConverter::add_silence(Input& input, std::int64_t count) {
  const AvFrame silence = new_silence(*encoder_, block_);
  for (; count > 0; count -= block_) {
    input.add(*silence, 0, static_cast<int>(std::min<std::int64_t>(count, block_)));
    encode_waiting(false);
  }
}

void SoundConverter::encode_waiting(bool to_the_end) {
  // A track of a pair that is this far behind the other has paused or ended.
  const int longest_wait = to_the_end ? 0 : 5 * encoder_->sample_rate;
  while (true) {
    const auto [least, most] = std::minmax({inputs_.front()->waiting(), inputs_.back()->waiting()});
    if (least < block_ && most <= longest_wait) return;
    encode_block(std::min(most, block_));
  }
}

void SoundConverter::encode_block(int count) {
  const AvFrame block = new_silence(*encoder_, count);
  if (inputs_.size() == 1) {
    av_audio_fifo_read(inputs_[0]->samples.get(), reinterpret_cast<void**>(block->extended_data), count);
  } else {
    for (int channel = 0; channel < std::ssize(inputs_); ++channel)
      inputs_[channel]->move_to_channel(*block, channel);
  }
  block->pts = std::exchange(encoded_until_, encoded_until_ + count);
  send(block.get());
}

void SoundConverter::send(const AVFrame* block) {
  succeed(avcodec_send_frame(encoder_.get(), block), "encode sound");
  while (true) {
    AvPacket packet = new_packet();
    const int result = avcodec_receive_packet(encoder_.get(), packet.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    succeed(result, "encode sound");
    consumer_(std::move(packet));
  }
}

}  // namespace reelay
