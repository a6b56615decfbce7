#include "pipeline/media/tracks/sound_copier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "pipeline/media/libav/spliced_sound.hpp"
#include "pipeline/media/tracks/sound_converter.hpp"

namespace reelay {
namespace {

class SoundCopier : public TrackWriter {
 public:
  explicit SoundCopier(const TrackJob& job) : job_(job), stream_(job.add_copied_stream()) {
    const AVCodecParameters& source = *job.track.parameters;
    if (is_pcm(source.codec_id)) {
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
    if (!fit_sound(*packet)) return true;
    fill_gap_before(*packet);
    packet->dts = packet->pts;
    job_.muxer.write(stream_, std::move(packet), job_.track.time_base);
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
    const AvPacket silence = silent_packet(track);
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

/// Decodes what it copies, to keep damage and changes of shape from the muxer.
class WatchfulCopier : public TrackWriter {
 public:
  WatchfulCopier(const TrackJob& job, Notify notify)
      : job_(job), notify_(std::move(notify)), copier_(job), declared_(*job.track.parameters) {
    if (job.track.describes_each_packet) probe_.emplace(*job.track.parameters, job.track.time_base);
  }

  bool write(AvPacket packet) override {
    if (converter_) return converter_->write(std::move(packet));
    if (!probe_ && av_packet_get_side_data(packet.get(), AV_PKT_DATA_NEW_EXTRADATA, nullptr) != nullptr)
      probe_.emplace(*job_.track.parameters, job_.track.time_base);
    // The format is unset if the track has never been decoded, so that a failure would prove nothing.
    if (!probe_ || job_.track.parameters->format < 0) return copier_.write(std::move(packet));

    const std::optional<SoundShape> shape = probe_->shape_of(*packet);
    if (!shape) return !has_copied_;  // A broadcast is joined at any point.
    const bool is_before_cut = job_.span.is_cut && seconds_of(*packet) < job_.span.origin;
    if (fits_header(*shape)) {
      const bool was_damage = has_copied_ && !odd_.empty();
      odd_.clear();
      has_copied_ = true;
      return copier_.write(std::move(packet)) && !was_damage;
    }
    if (is_before_cut || seconds_of(*packet) >= job_.span.end) return true;
    if (is_stuck_) return false;
    // Damage may look like another shape, but not for so long.
    constexpr std::size_t packets_that_prove_a_change = 3;
    odd_.push_back(std::move(packet));
    if (odd_.size() == packets_that_prove_a_change) begin_converting(*shape);
    return true;
  }

  void finish() override {
    if (converter_) converter_->finish();
  }

 private:
  double seconds_of(const AVPacket& packet) const { return to_seconds(packet.pts, job_.track.time_base); }

  bool fits_header(const SoundShape& shape) const {
    if (job_.muxer.kind().is_broadcast()) return true;
    // The packets of all other codecs tell their own channels.
    const bool channels_matter = job_.track.parameters->codec_id == AV_CODEC_ID_AAC;
    return shape.rate == declared_.rate && (!channels_matter || shape.channels == declared_.channels);
  }

  void begin_converting(const SoundShape& shape) {
    const double from = std::max(seconds_of(*odd_.front()) - job_.span.origin, 0.0);
    const std::string change = fmt::format("{} becomes {} at {} Hz at {}", job_.track.name,
                                           channels_text(shape), shape.rate, clock_text(from));
    AvCodec encoder = open_splicing_encoder(*job_.track.parameters);
    if (!encoder) {
      is_stuck_ = true;
      return notify_(fmt::format(
          "{}, which a copy in {} cannot follow, so that part is lost; --audio-codec converts it all", change,
          job_.muxer.kind().name()));
    }
    notify_(fmt::format("{}, so the rest is converted to {} at {} Hz", change, channels_text(declared_),
                        declared_.rate));
    converter_.emplace(job_, std::move(encoder), ChannelSource{}, notify_);
    converter_->send_to([this, from](AvPacket packet) {
      const AVCodecContext& codec = converter_->encoder();
      // What only warms a decoder up would overlap the copied part.
      if (to_seconds(packet->pts + packet->duration / 2, codec.time_base) < from) return;
      av_packet_rescale_ts(packet.get(), codec.time_base, job_.track.time_base);
      packet->pts += to_ticks(job_.span.origin, job_.track.time_base);
      copier_.write(framed_like(*job_.track.parameters, codec, std::move(packet)));
    });
    for (AvPacket& packet : std::exchange(odd_, {})) converter_->write(std::move(packet));
  }

  TrackJob job_;
  Notify notify_;
  SoundCopier copier_;
  SoundShape declared_;
  std::optional<SoundProbe> probe_;
  std::vector<AvPacket> odd_;  ///< The latest packets, which do not fit the header.
  std::optional<SoundConverter> converter_;
  bool has_copied_ = false;
  bool is_stuck_ = false;
};

}  // namespace

std::unique_ptr<TrackWriter> copy_sound(const TrackJob& job, const Notify& notify) {
  return std::make_unique<WatchfulCopier>(job, notify);
}

}  // namespace reelay
