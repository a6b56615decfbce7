#include <algorithm>

#include "pipeline/media/tracks/silent_packet.hpp"
#include "pipeline/media/tracks/track_writer.hpp"

namespace reelay {
namespace {

class TrackCopier : public TrackWriter {
 public:
  explicit TrackCopier(const TrackJob& job) : job_(job), stream_(job.add_stream(job.track.time_base)) {
    const AVCodecParameters& source = *job.track.parameters;
    succeed(avcodec_parameters_copy(stream_.codecpar, &source), "copy a track");
    stream_.codecpar->codec_tag = 0;
    const AVCodecDescriptor* codec = avcodec_descriptor_get(source.codec_id);
    if (codec != nullptr && std::string_view(codec->name).starts_with("pcm_")) {
      pcm_frame_bytes_ = av_get_exact_bits_per_sample(source.codec_id) / 8 * source.ch_layout.nb_channels;
      if (source.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC && source.ch_layout.nb_channels <= 2) {
        av_channel_layout_default(&stream_.codecpar->ch_layout, source.ch_layout.nb_channels);
      }
    }
    // Some containers give these a block size that others misread as samples.
    if (source.codec_id == AV_CODEC_ID_MP3 || source.codec_id == AV_CODEC_ID_AC3)
      stream_.codecpar->block_align = 0;
  }

  bool write(AvPacket packet) override {
    const bool is_sound = job_.track.parameters->codec_type == AVMEDIA_TYPE_AUDIO;
    if (is_sound ? fit_sound(*packet) : fit_subtitle(*packet, job_.track.time_base, job_.span)) {
      if (is_sound) fill_gap_before(*packet);
      packet->dts = packet->pts;
      job_.muxer.write(stream_, std::move(packet), job_.track.time_base);
    }
    return true;
  }

 private:
  bool fit_sound(AVPacket& packet) {
    const AVRational tick = job_.track.time_base;
    const std::int64_t origin = to_ticks(job_.span.origin, tick);
    const std::int64_t length = to_ticks(job_.span.end, tick) - origin;
    packet.pts = packet.pts != AV_NOPTS_VALUE ? packet.pts - origin : next_time_;
    next_time_ = packet.pts + packet.duration;
    packet.flags &= ~AV_PKT_FLAG_DISCARD;
    if (pcm_frame_bytes_ > 0) cut_pcm(packet, length);
    if (packet.size == 0 || packet.pts >= length || packet.pts < last_time_) return false;

    // A decoder needs some sound before the first that is heard. An edit list hides it; any other container
    // would start the picture later, which is right only where the source did the same.
    const bool keeps_lead = !job_.span.is_cut || job_.muxer.kind().is_quicktime();
    constexpr double lead = 0.08;
    if (keeps_lead ? next_time_ < -to_ticks(lead, tick) : packet.pts < 0) return false;
    last_time_ = packet.pts;
    return true;
  }

  /// Outside Matroska, containers or their players take sound to be unbroken, so a gap would put it out of
  /// step.
  void fill_gap_before(const AVPacket& packet) {
    AVCodecParameters& track = *job_.track.parameters;
    const AVRational tick = job_.track.time_base;
    const AVRational sample{1, track.sample_rate};
    const double start = to_seconds(packet.pts, tick);
    const int samples = av_get_audio_frame_duration2(&track, packet.size);
    double from = sound_end_.value_or(start);
    sound_end_ = samples > 0 ? std::optional(start + to_seconds(samples, sample)) : std::nullopt;
    // Recorders' times wobble, and a gap that is no real loss closes again.
    const double shortest_gap = std::max(2 * sound_jitter, 1.5 * to_seconds(samples, sample));
    if (job_.muxer.kind().is_matroska() || start - from < shortest_gap || start - from > longest_silence)
      return;
    const AvPacket silence = silent_packet(track, packet);
    if (!silence) return;
    const double length = to_seconds(silence->duration, sample);
    for (; from + length / 2 < start; from += length) {
      AvPacket filler(allocated(av_packet_clone(silence.get())));
      filler->pts = filler->dts = to_ticks(from, sample);
      job_.muxer.write(stream_, std::move(filler), sample);
    }
  }

  /// Uncompressed sound can be cut at any sample.
  void cut_pcm(AVPacket& packet, std::int64_t length) const {
    const AVRational tick = job_.track.time_base;
    const AVRational sample{1, job_.track.parameters->sample_rate};
    const std::int64_t count = packet.size / pcm_frame_bytes_;
    const auto sample_at = [&](std::int64_t time) {
      return std::clamp<std::int64_t>(to_ticks(to_seconds(time - packet.pts, tick), sample), 0, count);
    };
    const std::int64_t first = sample_at(0);
    const std::int64_t end = std::max(sample_at(length), first);
    if (end - first == count) return;
    packet.data += first * pcm_frame_bytes_;
    packet.size = static_cast<int>((end - first) * pcm_frame_bytes_);
    packet.pts = std::max<std::int64_t>(packet.pts, 0);
    packet.duration = av_rescale_q(end - first, sample, tick);
  }

  TrackJob job_;
  AVStream& stream_;
  int pcm_frame_bytes_ = 0;
  std::optional<double> sound_end_;
  std::int64_t next_time_ = 0;
  std::int64_t last_time_ = INT64_MIN;
};

}  // namespace

std::unique_ptr<TrackWriter> copy_track(const TrackJob& job) { return std::make_unique<TrackCopier>(job); }

}  // namespace reelay
