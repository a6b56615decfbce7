#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "pipeline/media/tracks/track_writer.hpp"

namespace reelay {
namespace {

AvCodec open_subtitle_decoder(const SideTrack& track) {
  const AVCodec* codec = avcodec_find_decoder(track.parameters->codec_id);
  AvCodec decoder = codec != nullptr ? new_decoder(*codec, *track.parameters, track.time_base) : nullptr;
  if (!decoder || avcodec_open2(decoder.get(), codec, nullptr) < 0)
    throw Error(Fault::input, "it cannot be decoded");
  // Text in an old encoding is still better than none.
  decoder->sub_charenc_mode = FF_SUB_CHARENC_MODE_IGNORE;
  return decoder;
}

AvCodec open_subtitle_encoder(const AVCodec& codec, const AVCodecContext& decoder) {
  AvCodec encoder(allocated(avcodec_alloc_context3(&codec)));
  encoder->time_base = decoder.pkt_timebase;
  encoder->subtitle_header =
      static_cast<std::uint8_t*>(allocated(av_mallocz(decoder.subtitle_header_size + 1)));
  encoder->subtitle_header_size = decoder.subtitle_header_size;
  std::copy_n(decoder.subtitle_header, decoder.subtitle_header_size, encoder->subtitle_header);
  if (avcodec_open2(encoder.get(), &codec, nullptr) < 0) {
    throw Error(Fault::input, fmt::format("it cannot become {}", codec.name));
  }
  return encoder;
}

/// From one text format to another.
class SubtitleConverter : public TrackWriter {
 public:
  SubtitleConverter(const TrackJob& job, const AVCodec& encoder)
      : job_(job),
        decoder_(open_subtitle_decoder(job.track)),
        encoder_(open_subtitle_encoder(encoder, *decoder_)),
        stream_(job.add_stream(job.track.time_base)) {
    succeed(avcodec_parameters_from_context(stream_.codecpar, encoder_.get()), "describe the subtitles");
  }

  bool write(AvPacket packet) override { return packet->size == 0 || convert(*packet); }

  void finish() override {
    if (is_captions()) convert(*new_packet());
  }

 private:
  /// They are typed a few letters a frame, so only their decoder knows when one begins and ends.
  bool is_captions() const { return decoder_->codec_id == AV_CODEC_ID_EIA_608; }

  bool convert(AVPacket& packet) {
    const AVRational tick = job_.track.time_base;
    if (!is_captions() && !fit_subtitle(packet, tick, job_.span)) return true;
    AVSubtitle subtitle{};
    const std::unique_ptr<AVSubtitle, decltype(&avsubtitle_free)> release(&subtitle, avsubtitle_free);
    int decoded = 0;
    if (avcodec_decode_subtitle2(decoder_.get(), &subtitle, &decoded, &packet) < 0) return false;
    if (decoded == 0 || subtitle.num_rects == 0) return true;
    if (is_captions()) {
      packet.pts = av_rescale_q(subtitle.pts, {1, AV_TIME_BASE}, tick);
      packet.duration = av_rescale_q(subtitle.end_display_time, {1, 1000}, tick);
      if (!fit_subtitle(packet, tick, job_.span)) return true;
    }

    constexpr int markup_bytes = 4096;
    AvPacket converted = new_packet();
    succeed(av_new_packet(converted.get(), 8 * std::min(packet.size, 1 << 20) + markup_bytes),
            "convert a subtitle");
    subtitle.start_display_time = 0;
    const int size = avcodec_encode_subtitle(encoder_.get(), converted->data, converted->size, &subtitle);
    if (size <= 0) return size == 0;
    av_shrink_packet(converted.get(), size);
    converted->pts = converted->dts = packet.pts;
    converted->duration = packet.duration;
    job_.muxer.write(stream_, std::move(converted), job_.track.time_base);
    return true;
  }

  TrackJob job_;
  AvCodec decoder_;
  AvCodec encoder_;
  AVStream& stream_;
};

}  // namespace

std::unique_ptr<TrackWriter> convert_subtitles(const TrackJob& job, const AVCodec& encoder) {
  return std::make_unique<SubtitleConverter>(job, encoder);
}

}  // namespace reelay
