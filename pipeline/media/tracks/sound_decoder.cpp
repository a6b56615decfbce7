#include "pipeline/media/tracks/sound_decoder.hpp"

#include <fmt/core.h>

namespace reelay {

SoundDecoder::SoundDecoder(const AVCodecParameters& track, AVRational time_base, AVSampleFormat format,
                           int rate, const AVChannelLayout& layout, Consumer consumer)
    : format_(format),
      rate_(rate),
      layout_(layout),
      consumer_(std::move(consumer)),
      resampler_(allocated(swr_alloc())) {
  const AVCodec* codec = avcodec_find_decoder(track.codec_id);
  if (codec != nullptr) codec_ = new_decoder(*codec, track, time_base);
  if (!codec_ || avcodec_open2(codec_.get(), codec, nullptr) < 0) {
    throw Error(Fault::input, fmt::format("{} sound cannot be decoded", avcodec_get_name(track.codec_id)));
  }
}

bool SoundDecoder::decode(const AVPacket* packet) {
  if (packet != nullptr && packet->size == 0) return true;
  bool whole = avcodec_send_packet(codec_.get(), packet) >= 0;
  const AvFrame decoded = new_av_frame();
  int result = 0;
  while ((result = avcodec_receive_frame(codec_.get(), decoded.get())) >= 0) {
    whole = convert(decoded.get()) && whole;
  }
  if (packet == nullptr && swr_is_initialized(resampler_.get()) != 0) convert(nullptr);
  return whole && (result == AVERROR(EAGAIN) || result == AVERROR_EOF);
}

bool SoundDecoder::convert(AVFrame* decoded) {
  if (decoded != nullptr && decoded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
    av_channel_layout_default(&decoded->ch_layout, decoded->ch_layout.nb_channels);
  }
  const AvFrame samples = new_av_frame();
  samples->format = format_;
  samples->sample_rate = rate_;
  samples->ch_layout = layout_;
  const std::int64_t held =
      swr_is_initialized(resampler_.get()) != 0 ? swr_get_delay(resampler_.get(), rate_) : 0;
  int result = swr_convert_frame(resampler_.get(), samples.get(), decoded);
  if (result == AVERROR_INPUT_CHANGED) {
    swr_close(resampler_.get());
    result = swr_convert_frame(resampler_.get(), samples.get(), decoded);
  }
  if (result < 0) return false;
  if (decoded != nullptr && decoded->best_effort_timestamp != AV_NOPTS_VALUE) {
    next_seconds_ =
        to_seconds(decoded->best_effort_timestamp, codec_->pkt_timebase) - to_seconds(held, {1, rate_});
  }
  if (samples->nb_samples > 0) consumer_(*samples, next_seconds_);
  next_seconds_ += to_seconds(samples->nb_samples, {1, rate_});
  return true;
}

void SoundDecoder::flush() {
  avcodec_flush_buffers(codec_.get());
  swr_close(resampler_.get());
}

}  // namespace reelay
