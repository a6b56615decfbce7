#include "pipeline/media/read/broadcast_scout.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace reelay {
namespace {

/// Decodes a few packets in a row now and then. A shape counts once they all have it, since damage may look
/// like any.
class SoundWatch {
 public:
  explicit SoundWatch(const SideTrack& track) : probe_(*track.parameters, track.time_base) {}

  void look_at(const AVPacket& packet, SideTrack& track) {
    constexpr int packets_in_a_row = 3;
    constexpr int packets_between_looks = 30;
    if (resting_-- > 0) return;
    const std::optional<SoundShape> shape = probe_.shape_of(packet);
    run_ = shape && shape == latest_ ? run_ + 1 : 1;
    latest_ = shape;
    if (run_ < packets_in_a_row) return;
    latest_.reset();
    resting_ = packets_between_looks;
    note(*shape, track);
  }

 private:
  void note(const SoundShape& shape, SideTrack& track) {
    const SoundShape first(*track.parameters);
    if (!std::exchange(has_begun_, true)) {
      if (shape != first || track.parameters->format < 0) track.parameters = probe_.parameters();
    } else if (shape != first) {
      SoundShape widest = track.widest_shape();
      const int rate = std::max(widest.rate, shape.rate);
      if (shape.channels > widest.channels) widest = shape;
      widest.rate = rate;
      track.widest = widest;
      track.changes_rate = track.changes_rate || shape.rate != first.rate;
    }
  }

  SoundProbe probe_;
  std::optional<SoundShape> latest_;
  int run_ = 0;
  int resting_ = 0;
  bool has_begun_ = false;
};

class Scout {
 public:
  Scout(const Demuxer& demuxer, bool adds_sound, SideContent& content)
      : input_(demuxer.container().context()), adds_sound_(adds_sound), content_(content) {
    for (int index = 0; index < static_cast<int>(input_.nb_streams); ++index) {
      if (!demuxer.programs().is_doubtful(index)) announced_.insert(index);
    }
  }

  void look_at(const AVPacket& packet) {
    const AVStream& stream = *input_.streams[packet.stream_index];
    const AVMediaType type = stream.codecpar->codec_type;
    if (announced_.insert(stream.index).second && stream.codecpar->codec_id != AV_CODEC_ID_NONE &&
        (type == AVMEDIA_TYPE_SUBTITLE || (type == AVMEDIA_TYPE_AUDIO && adds_sound_))) {
      content_.tracks.push_back(side_track_of(input_, stream));
      late_tracks_[stream.id] = stream.index;
    }
    const auto track = std::ranges::find(content_.tracks, stream.index, &SideTrack::index);
    if (track != content_.tracks.end() && track->is_sound())
      watches_.try_emplace(stream.index, *track).first->second.look_at(packet, *track);
  }

  const LateTracks& late_tracks() const { return late_tracks_; }

 private:
  const AVFormatContext& input_;
  bool adds_sound_;
  SideContent& content_;
  std::set<int> announced_;
  std::map<int, SoundWatch> watches_;
  LateTracks late_tracks_;
};

}  // namespace

bool can_be_scouted(const ContainerInput& container) {
  const std::string_view format = container.context().iformat->name;
  return container.file() != nullptr && container.seekable() && (format == "mpegts" || format == "mpeg");
}

LateTracks scout_broadcast(Demuxer& scout, double origin, bool adds_sound, SideContent& content,
                           const std::stop_token& stop) {
  constexpr std::int64_t samples = 128;
  constexpr std::int64_t sample_bytes = 4 << 20;
  constexpr double widest_interleave = 3;  // Seconds.
  const std::int64_t stride = scout.container().file()->size() / samples;
  const bool is_cut = content.start > 0 || content.duration;
  const double end = content.start + content.duration.value_or(INFINITY);
  Scout findings(scout, adds_sound, content);
  std::int64_t sample_start = 0;
  while (const AvPacket packet = scout.read(stop)) {
    const AVRational tick = scout.container().streams()[packet->stream_index]->time_base;
    // A clock that jumps misleads this. The writers cope with what is missed, if less well.
    const double time = to_seconds(packet->dts, tick) - origin;
    if (time > end + widest_interleave) break;
    if (!is_cut || (time >= content.start && time < end)) findings.look_at(*packet);
    if (stride > sample_bytes && packet->pos > sample_start + sample_bytes) {
      sample_start = std::max(sample_start + stride, packet->pos);
      scout.seek_to_byte(sample_start);
    }
  }
  return findings.late_tracks();
}

}  // namespace reelay
