#include "pipeline/media/read/packet_router.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace reelay {
namespace {

/// How far apart in time a file may store sound and picture that belong together.
constexpr double widest_interleave = 3;
constexpr std::int64_t most_waiting_video_bytes = 64 << 20;

bool is_sound(const AVStream* stream) { return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

/// The container's time at which picture or sound begins, on one of the video's ticks.
double find_origin(const Demuxer& demuxer) {
  const AVStream& video = demuxer.video();
  if (video.start_time == AV_NOPTS_VALUE) return 0;
  std::int64_t origin = video.start_time;
  for (const int index : demuxer.companions().streams) {
    const AVStream* stream = demuxer.container().streams()[index];
    if (!is_sound(stream) || stream->start_time == AV_NOPTS_VALUE) continue;
    const std::int64_t start =
        av_rescale_q_rnd(stream->start_time, stream->time_base, video.time_base, AV_ROUND_DOWN);
    // A little sound before 0 only warms its decoder up.
    const bool is_priming = start < 0 && video.start_time >= 0 && to_seconds(start, video.time_base) > -0.1;
    origin = std::min(origin, is_priming ? 0 : start);
  }
  // What an edit list cuts off has times before 0, and in fragments nothing else marks it.
  if (demuxer.container().is("mov")) origin = std::max<std::int64_t>(origin, 0);
  return to_seconds(origin, video.time_base);
}

}  // namespace

PacketRouter::PacketRouter(InputName input, ReaderOptions options, FramePool& pool, Notify notify,
                           const std::stop_token& stop)
    : input_(std::move(input)),
      options_(std::move(options)),
      pool_(pool),
      notify_(std::move(notify)),
      demuxer_(std::make_unique<Demuxer>(input_, options_, pool_, stop)),
      clock_(find_origin(*demuxer_), is_broadcast()),
      known_streams_(demuxer_->companions().streams.begin(), demuxer_->companions().streams.end()) {
  known_streams_.insert(demuxer_->video().index);
  if (options_.keep_side_tracks) open_side_tracks(stop);
  if (options_.on_sound) open_sound_feed();
  ignore_unused_streams();
  restart(options_.start);
}

void PacketRouter::open_side_tracks(const std::stop_token& stop) {
  const ContainerInput& container = demuxer_->container();
  SideContent content =
      survey_side_content(container.context(), demuxer_->video(), demuxer_->companions(), clock_.origin());
  content.start = options_.start;
  content.duration = options_.duration;
  if (can_be_scouted(container)) {
    Demuxer scout(input_, options_, pool_, stop);
    late_tracks_ = scout_broadcast(scout, clock_.origin(), options_.tracks.sound.empty(), content, stop);
  }
  leave_out_silent_tracks(content);
  side_tracks_ = std::make_shared<SideTracks>(std::make_shared<SideContent>(std::move(content)));
}

void PacketRouter::open_sound_feed() {
  const ContainerInput& container = demuxer_->container();
  std::vector<AVStream*> sounds;
  for (const int index : demuxer_->companions().streams) {
    if (is_sound(container.streams()[index])) sounds.push_back(container.streams()[index]);
  }
  if (sounds.empty()) return;
  const auto merit = [](const AVStream* stream) {
    constexpr int special = AV_DISPOSITION_HEARING_IMPAIRED | AV_DISPOSITION_VISUAL_IMPAIRED;
    return std::tuple(stream->codecpar->sample_rate > 0, (stream->disposition & special) == 0,
                      stream->disposition & AV_DISPOSITION_DEFAULT);
  };
  AVStream& played = options_.tracks.sound.empty() ? *std::ranges::max(sounds, {}, merit) : *sounds.front();
  if (is_misread_pcm(container.context(), played))
    return notify_("playing without sound: this version of FFmpeg cannot read it");
  try {
    sound_.emplace(played, options_.sound_rate, options_.on_sound);
  } catch (const Error& error) {
    notify_(fmt::format("playing without sound: {}", error.what()));
  }
}

void PacketRouter::ignore_unused_streams() {
  for (AVStream* stream : demuxer_->container().streams()) {
    const bool kept = side_tracks_ && std::ranges::count(side_tracks_->content().tracks, stream->index,
                                                         &SideTrack::index) > 0;
    const bool played = sound_ && sound_->stream_index() == stream->index;
    if (stream != &demuxer_->video() && !kept && !played && !demuxer_->programs().is_doubtful(stream->index))
      stream->discard = AVDISCARD_ALL;
  }
}

bool PacketRouter::has_times() const {
  // Older versions leave the flag off bare bitstreams, which are the formats that have this option.
  AVFormatContext& context = demuxer_->container().context();
  return (context.iformat->flags & AVFMT_NOTIMESTAMPS) == 0 &&
         av_opt_find(&context, "raw_packet_size", nullptr, 0, AV_OPT_SEARCH_CHILDREN) == nullptr;
}

bool PacketRouter::is_broadcast() const {
  // Ogg has that flag too, but leaves out repeated pictures, so its gaps are real.
  const ContainerInput& container = demuxer_->container();
  return ((container.context().iformat->flags & AVFMT_TS_DISCONT) != 0 && !container.is("ogg")) ||
         container.is("hls");
}

Damage PacketRouter::damage() const {
  Damage damage = demuxer_->damage();
  damage.bad_packets -= std::min(damage.bad_packets, forgiven_packets_);
  return damage;
}

/// False if it has no track to go to.
bool PacketRouter::take_in_newcomer(AVPacket& packet, AVStream& stream) {
  if (const auto late = late_tracks_.find(stream.id); late != late_tracks_.end()) {
    packet.stream_index = late->second;
    return true;
  }
  const bool is_unwanted = is_sound(&stream) && !options_.tracks.sound.empty();
  if (side_tracks_ && !is_unwanted)
    notify_(fmt::format("dropped {}, which begins midway", track_name(stream)));
  stream.discard = AVDISCARD_ALL;
  return false;
}

bool PacketRouter::route_one(const std::stop_token& stop) {
  AvPacket packet = demuxer_->read(stop);
  if (!packet) return false;
  // FFmpeg gives out a stream's last frames only when more of it come, or at the very end.
  if (demuxer_->programs().has_been_renumbered() && !std::exchange(told_of_renumbering_, true))
    notify_(
        "the broadcast renumbers its streams; they are followed, but two frames may be lost at each change");
  AVStream& stream = *demuxer_->container().streams()[packet->stream_index];
  if (stream.discard == AVDISCARD_ALL) return true;
  if (!known_streams_.contains(stream.index) && !take_in_newcomer(*packet, stream)) return true;
  put_on_clock(*packet, stream);
  if (&stream == &demuxer_->video()) {
    const bool is_cut_off =
        packet->pts != AV_NOPTS_VALUE && packet->pts < 0 && packet->pts + packet->duration <= 0;
    if (is_cut_off && demuxer_->container().is("mov")) packet->flags |= AV_PKT_FLAG_DISCARD;
    video_.push_back(std::move(packet));
    return true;
  }
  if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 && !is_broadcast()) return true;
  if (sound_ && sound_->stream_index() == packet->stream_index)
    sound_->push(AvPacket(allocated(av_packet_clone(packet.get()))));
  const bool long_before =
      packet->pts != AV_NOPTS_VALUE && !shows_until_replaced(*stream.codecpar, *packet) &&
      to_seconds(packet->pts, stream.time_base) + to_seconds(packet->duration, stream.time_base) <
          options_.start - 1;
  if (side_tracks_ && !long_before) side_tracks_->push(std::move(packet));
  return true;
}

void PacketRouter::put_on_clock(AVPacket& packet, const AVStream& stream) {
  const AVRational tick = stream.time_base;
  // Three centuries. Only damage gives more, and sums of such times would overflow.
  const std::int64_t limit = to_ticks(1e10, tick);
  for (std::int64_t* time : {&packet.pts, &packet.dts}) {
    if (*time < -limit || *time > limit) *time = AV_NOPTS_VALUE;
  }
  if (packet.duration < 0 || packet.duration > limit) packet.duration = 0;

  const bool steady = &stream == &demuxer_->video() || is_sound(&stream);
  const auto decoded_at =
      packet.dts == AV_NOPTS_VALUE ? std::nullopt : std::optional(to_seconds(packet.dts, tick));
  const double shift = steady
                           ? clock_.shift(packet.stream_index, decoded_at, to_seconds(packet.duration, tick))
                           : clock_.latest_shift();
  for (std::int64_t* time : {&packet.pts, &packet.dts}) {
    if (*time != AV_NOPTS_VALUE) *time += to_ticks(shift, tick);
  }
  if (decoded_at) reached_[packet.stream_index] = *decoded_at + shift;
}

AvPacket PacketRouter::next_video(const std::stop_token& stop) {
  while (video_.empty()) {
    if (!route_one(stop)) return nullptr;
  }
  AvPacket packet = std::move(video_.front());
  video_.pop_front();
  return packet;
}

void PacketRouter::feed_sound(double time, const std::stop_token& stop) {
  if (!sound_) return;
  constexpr double lead = 0.5;
  constexpr std::size_t most_packets = 240;
  const int video = demuxer_->video().index;
  while (!sound_->reaches(time + lead) && reached_[video] < time + widest_interleave &&
         video_.size() < most_packets && route_one(stop)) {
  }
  sound_->deliver_until(time + lead);
}

void PacketRouter::finish(const std::stop_token& stop) {
  const double end = options_.start + options_.duration.value_or(INFINITY);
  if (sound_) sound_->deliver_until(end);
  if (!side_tracks_) return;
  const auto is_behind = [&](const SideTrack& track) {
    // The output's end is its first frame's time and the duration, so it may lie a little after `end`.
    return track.is_sound() && reached_[track.index] < end + 0.2;
  };
  const int video = demuxer_->video().index;
  while (std::ranges::any_of(side_tracks_->content().tracks, is_behind) &&
         reached_[video] < end + widest_interleave && route_one(stop)) {
    video_.clear();
  }
  if (!stop.stop_requested()) side_tracks_->mark_complete();
}

bool PacketRouter::seek(double time, double target, const std::stop_token& stop) {
  // Pictures in GIF and APNG build on each other whatever their packets say.
  const ContainerInput& container = demuxer_->container();
  if (!container.seekable() || !has_times() || clock_.has_jumped() || container.is("gif") ||
      container.is("apng")) {
    return false;
  }
  if (demuxer_->seek(to_ticks(time + clock_.origin(), demuxer_->video().time_base), stop)) {
    restart(target);
  } else {
    rewind(target, stop);
  }
  return true;
}

void PacketRouter::rewind(double target, const std::stop_token& stop) {
  demuxer_ = std::make_unique<Demuxer>(input_, options_, pool_, stop);
  ignore_unused_streams();
  restart(target);
}

void PacketRouter::restart(double target) {
  clock_.restart();
  video_.clear();
  reached_.clear();
  forgiven_packets_ = 0;
  if (side_tracks_) side_tracks_->clear();
  if (sound_) sound_->restart_at(target);
}

bool PacketRouter::skip_to(double target, const std::stop_token& stop) {
  const AVStream& video = demuxer_->video();
  bool skipped = false;
  for (std::int64_t bytes = 0; has_times() && bytes < most_waiting_video_bytes;) {
    const std::size_t before = video_.size();
    if (!route_one(stop)) break;
    if (video_.size() == before) continue;
    const AVPacket& packet = *video_.back();
    if (reached_[video.index] > target) break;
    bytes += packet.size;
    if ((packet.flags & AV_PKT_FLAG_KEY) != 0 && packet.pts != AV_NOPTS_VALUE && before > 0 &&
        to_seconds(packet.pts, video.time_base) <= target) {
      bytes = packet.size;
      video_.erase(video_.begin(), video_.end() - 1);
      forgiven_packets_ = demuxer_->damage().bad_packets;
      skipped = true;
    }
  }
  return skipped;
}

}  // namespace reelay
