extern "C" {
#include <libavutil/audio_fifo.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/libav/libav_versions.hpp"
#include "pipeline/media/tracks/sound_decoder.hpp"
#include "pipeline/media/tracks/track_writer.hpp"

namespace reelay {
namespace {

/// The source's layout, then ever plainer ones.
std::vector<std::uint64_t> layouts_to_try(const AVChannelLayout& source) {
  AVChannelLayout usual{};
  av_channel_layout_default(&usual, source.nb_channels);
  const std::uint64_t usual_mask =
      usual.order == AV_CHANNEL_ORDER_NATIVE ? usual.u.mask : AV_CH_LAYOUT_7POINT1;
  const std::uint64_t mask = source.order == AV_CHANNEL_ORDER_NATIVE ? source.u.mask : usual_mask;
  // The same speakers, under the name that AAC and Opus know.
  const bool has_side_surrounds = mask == AV_CH_LAYOUT_5POINT1 || mask == AV_CH_LAYOUT_5POINT0;
  std::vector<std::uint64_t> masks{has_side_surrounds ? usual_mask : mask, mask, usual_mask};
  if (source.nb_channels > 2) masks.push_back(AV_CH_LAYOUT_5POINT1_BACK);
  masks.insert(masks.end(), {AV_CH_LAYOUT_STEREO, AV_CH_LAYOUT_MONO});
  return masks;
}

AvCodec open_sound_encoder(const AVCodec& encoder, const TrackJob& job) {
  const AVCodecParameters& source = *job.track.parameters;
  const EncoderLists lists = lists_of(encoder);
  int rate = job.muxer.kind().name() == "mxf" ? 48'000 : source.sample_rate;
  if (!lists.sample_rates.empty()) {
    rate = std::ranges::min(lists.sample_rates, {},
                            [&](int each) { return std::pair(each < rate, std::abs(each - rate)); });
  }
  const int sample_bytes = av_get_bytes_per_sample(static_cast<AVSampleFormat>(source.format));
  const AVSampleFormat format = std::ranges::min(lists.sample_formats, {}, [&](AVSampleFormat each) {
    const int bytes = av_get_bytes_per_sample(each);
    return std::pair(bytes < sample_bytes, std::abs(bytes - sample_bytes));
  });
  int result = 0;
  for (const std::uint64_t mask : layouts_to_try(source.ch_layout)) {
    AvCodec codec(allocated(avcodec_alloc_context3(&encoder)));
    codec->sample_fmt = format;
    codec->sample_rate = rate;
    codec->time_base = {1, rate};
    av_channel_layout_from_mask(&codec->ch_layout, mask);
    if ((job.muxer.kind().muxer().flags & AVFMT_GLOBALHEADER) != 0)
      codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    listen_to_libav();
    result = avcodec_open2(codec.get(), &encoder, nullptr);
    if (result >= 0) return codec;
  }
  throw Error(Fault::usage,
              fmt::format("{} cannot encode {}: {}", encoder.name, job.track.name, cause_of(result)));
}

/// Encoded sound has no gaps, so it stays in step by filling the source's with silence and cutting overlaps.
class SoundConverter : public TrackWriter {
 public:
  SoundConverter(const TrackJob& job, AvCodec encoder)
      : job_(job),
        encoder_(std::move(encoder)),
        decoder_(*job.track.parameters, job.track.time_base, encoder_->sample_fmt, encoder_->sample_rate,
                 encoder_->ch_layout,
                 [this](const AVFrame& samples, double seconds) { place(samples, seconds); }),
        waiting_(allocated(av_audio_fifo_alloc(encoder_->sample_fmt, encoder_->ch_layout.nb_channels, 1)),
                 av_audio_fifo_free),
        block_(encoder_->frame_size > 0 ? encoder_->frame_size : 1024),
        stream_(job.add_stream(encoder_->time_base)) {
    succeed(avcodec_parameters_from_context(stream_.codecpar, encoder_.get()), "describe the sound");
  }

  bool write(AvPacket packet) override { return decoder_.decode(packet.get()); }

  void finish() override {
    decoder_.decode(nullptr);
    if (waiting() > 0) encode_block(waiting());
    send(nullptr);
  }

 private:
  int waiting() const { return av_audio_fifo_size(waiting_.get()); }

  void place(const AVFrame& samples, double seconds) {
    const AVRational tick = encoder_->time_base;
    const std::int64_t start = to_ticks(seconds - job_.span.origin, tick);
    const std::int64_t end = to_ticks(job_.span.end - job_.span.origin, tick);
    if (start >= end || start + samples.nb_samples <= 0) return;
    // Sound that begins late does so in the output too, if the container has a way to say it.
    if (!has_begun_ && !job_.muxer.kind().has_fixed_rate()) encoded_until_ = std::max<std::int64_t>(start, 0);
    const std::int64_t gap = start - (encoded_until_ + waiting());

    std::int64_t overlap = 0;
    if (!std::exchange(has_begun_, true) || std::abs(gap) > to_ticks(sound_jitter, tick)) {
      if (gap > 0 && gap < to_ticks(longest_silence, tick)) add_silence(gap);
      overlap = std::max<std::int64_t>(-gap, 0);
    }
    const std::int64_t count = std::min(samples.nb_samples - overlap, end - encoded_until_ - waiting());
    if (count > 0) add(samples, static_cast<int>(overlap), static_cast<int>(count));
  }

  void add_silence(std::int64_t count) {
    const AvFrame silence = new_silence(*encoder_, block_);
    for (; count > 0; count -= block_)
      add(*silence, 0, static_cast<int>(std::min<std::int64_t>(count, block_)));
  }

  void add(const AVFrame& samples, int first, int count) {
    const int channels = encoder_->ch_layout.nb_channels;
    const bool planar = av_sample_fmt_is_planar(encoder_->sample_fmt) != 0;
    const int step = av_get_bytes_per_sample(encoder_->sample_fmt) * (planar ? 1 : channels);
    std::vector<void*> planes(planar ? channels : 1);
    for (std::size_t plane = 0; plane < planes.size(); ++plane)
      planes[plane] = samples.extended_data[plane] + first * step;
    succeed(av_audio_fifo_write(waiting_.get(), planes.data(), count), "queue sound");
    while (waiting() >= block_) encode_block(block_);
  }

  void encode_block(int count) {
    const AvFrame block = new_silence(*encoder_, count);
    av_audio_fifo_read(waiting_.get(), reinterpret_cast<void**>(block->extended_data), count);
    block->pts = std::exchange(encoded_until_, encoded_until_ + count);
    send(block.get());
  }

  void send(const AVFrame* block) {
    succeed(avcodec_send_frame(encoder_.get(), block), "encode sound");
    while (true) {
      AvPacket packet = new_packet();
      const int result = avcodec_receive_packet(encoder_.get(), packet.get());
      if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
      succeed(result, "encode sound");
      job_.muxer.write(stream_, std::move(packet), encoder_->time_base);
    }
  }

  TrackJob job_;
  AvCodec encoder_;
  SoundDecoder decoder_;
  std::unique_ptr<AVAudioFifo, decltype(&av_audio_fifo_free)> waiting_;
  int block_;
  AVStream& stream_;
  std::int64_t encoded_until_ = 0;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<TrackWriter> convert_sound(const TrackJob& job, const AVCodec& encoder,
                                           const Notify& notify) {
  AvCodec codec = open_sound_encoder(encoder, job);
  const int channels = job.track.parameters->ch_layout.nb_channels;
  if (codec->ch_layout.nb_channels < channels) {
    notify(fmt::format("{} is mixed down from {} channels to {} for {}", job.track.name, channels,
                       codec->ch_layout.nb_channels, encoder.name));
  }
  return std::make_unique<SoundConverter>(job, std::move(codec));
}

}  // namespace reelay
