#include "pipeline/media/libav/sound_decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace reelay {
namespace {

/// A row of `inputs` weights for each output. The channels from `first` to `end` go to the outputs in turn.
std::vector<double> dealing_matrix(int inputs, int outputs, int first, int end) {
  std::vector<double> weights(static_cast<std::size_t>(inputs) * outputs);
  const double weight = 1 / std::sqrt(std::ceil(static_cast<double>(end - first) / outputs));
  for (int input = first; input < end; ++input) weights[(input - first) % outputs * inputs + input] = weight;
  return weights;
}

}  // namespace

SoundDecoder::SoundDecoder(const AVCodecParameters& track, AVRational time_base, SampleRequest request,
                           Consumer consumer)
    : request_(request), consumer_(std::move(consumer)) {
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
  while ((result = avcodec_receive_frame(codec_.get(), decoded.get())) >= 0)
    whole = convert(*decoded) && whole;
  if (packet == nullptr && resampler_) resample(nullptr);
  return whole && (result == AVERROR(EAGAIN) || result == AVERROR_EOF);
}

bool SoundDecoder::convert(AVFrame& decoded) {
  const SoundShape shape(decoded.sample_rate, decoded.ch_layout);
  if (!resampler_ || shape != shape_ || decoded.format != source_format_) {
    if (resampler_) resample(nullptr);
    shape_ = shape;
    source_format_ = decoded.format;
    // The resampler refuses labels that are not symmetric.
    const bool by_labels = !request_.first_channel && (shape.speakers != 0 || shape.channels == 6);
    if (!(by_labels && start_resampler(true)) && !start_resampler(false)) return false;
  }
  if (decoded.best_effort_timestamp != AV_NOPTS_VALUE) {
    next_seconds_ = to_seconds(decoded.best_effort_timestamp, codec_->pkt_timebase) -
                    to_seconds(swr_get_delay(resampler_.get(), request_.rate), {1, request_.rate});
  }
  return resample(&decoded);
}

bool SoundDecoder::start_resampler(bool by_labels) {
  constexpr int most_channels = 64;
  resampler_.reset();
  const int inputs = shape_.channels;
  const int outputs = std::popcount(request_.speakers);
  const int first = request_.first_channel.value_or(0);
  if (inputs <= first || inputs > most_channels) return false;
  const bool as_they_are = !by_labels && first == 0 && inputs == outputs;
  AVChannelLayout from = layout_of(as_they_are            ? request_.speakers
                                   : !by_labels           ? UINT64_MAX >> (most_channels - inputs)
                                   : shape_.speakers != 0 ? shape_.speakers
                                                          : AV_CH_LAYOUT_5POINT1_BACK);
  AVChannelLayout to = layout_of(request_.speakers);
  SwrContext* made = nullptr;
  if (swr_alloc_set_opts2(&made, &to, request_.format, request_.rate, &from,
                          static_cast<AVSampleFormat>(source_format_), shape_.rate, 0, nullptr) < 0) {
    return false;
  }
  resampler_.reset(made);
  if (!by_labels && !as_they_are) {
    const int end = request_.first_channel ? std::min(first + outputs, inputs) : inputs;
    succeed(swr_set_matrix(made, dealing_matrix(inputs, outputs, first, end).data(), inputs), "mix sound");
  }
  if (swr_init(made) < 0) resampler_.reset();
  return resampler_ != nullptr;
}

bool SoundDecoder::resample(const AVFrame* decoded) {
  const int count = decoded != nullptr ? decoded->nb_samples : 0;
  const AvFrame samples = new_av_frame();
  samples->format = request_.format;
  samples->sample_rate = request_.rate;
  samples->ch_layout = layout_of(request_.speakers);
  samples->nb_samples = std::max(swr_get_out_samples(resampler_.get(), count), 1);
  succeed(av_frame_get_buffer(samples.get(), 0), "allocate sound");
  auto** planes = decoded != nullptr ? const_cast<const std::uint8_t**>(decoded->extended_data) : nullptr;
  samples->nb_samples =
      swr_convert(resampler_.get(), samples->extended_data, samples->nb_samples, planes, count);
  if (samples->nb_samples <= 0) return samples->nb_samples == 0;
  consumer_(*samples, next_seconds_);
  next_seconds_ += to_seconds(samples->nb_samples, {1, request_.rate});
  return true;
}

void SoundDecoder::flush() {
  avcodec_flush_buffers(codec_.get());
  resampler_.reset();
}

}  // namespace reelay
