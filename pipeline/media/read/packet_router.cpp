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

}  // namespace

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

PacketRouter::PacketRouter(InputName input, ReaderOptions options, FramePool& pool, Notify notify,
                           const std::stop_token& stop, const Resumption* resumption)
    : input_(std::move(input)),
      options_(std::move(options)),
      pool_(pool),
      notify_(std::move(notify)),
      demuxer_(std::make_unique<Demuxer>(input_, options_, pool_, stop)),
      clock_(demuxer_->delivery() == Delivery::on_demand
                 ? PacketClock(find_origin(*demuxer_), is_broadcast())
                 : PacketClock(join_stream(resumption, stop), is_broadcast(), /*is_stream=*/true)),
      known_streams_(demuxer_->companions().streams.begin(), demuxer_->companions().streams.end()) {
  known_streams_.insert(demuxer_->video().index);
  if (options_.on_sound) open_sound_feed();
  restart(options_.start);
  if (options_.keep_side_tracks && resumption != nullptr) {
    rejoin_side_tracks(resumption->side_tracks);
  } else if (options_.keep_side_tracks) {
    open_side_tracks(stop);
  }
  ignore_unused_streams();
}

/// Gives the clock's origin. The time without a connection passes on that clock too.
double PacketRouter::join_stream(const Resumption* resumption, const std::stop_token& stop) {
  // A playlist that has stopped growing would give its last segments again.
  const bool may_repeat = resumption != nullptr && demuxer_->delivery() == Delivery::in_segments;
  const std::optional<double> key_frame = demuxer_->join_at_key_frame(
      may_repeat ? std::optional(resumption->container_time) : std::nullopt, stop);
  if (resumption != nullptr)
    begins_at_ = resumption->time + to_seconds(demuxer_->container().opened_at() - resumption->arrival);
  return key_frame.value_or(0) - begins_at_;
}

Resumption PacketRouter::resumption() const {
  const auto video = reached_.find(demuxer_->video().index);
  const double time = video != reached_.end() ? video->second : begins_at_;
  return {time, time - clock_.latest_shift(), receiver_->last_arrival(), side_tracks_};
}

/// A writer's tracks are fixed, so each takes the first stream that is like the one that it began with.
void PacketRouter::rejoin_side_tracks(const std::shared_ptr<SideTracks>& tracks) {
  side_tracks_ = tracks;
  const auto kind_of = [](const AVCodecParameters& track) {
    return std::tuple(track.codec_id, track.sample_rate, track.ch_layout.nb_channels);
  };
  const auto streams = demuxer_->container().streams();
  const std::vector<int>& offered = demuxer_->companions().streams;
  for (const SideTrack& track : tracks->content().tracks) {
    const auto like = std::ranges::find_if(offered, [&](int index) {
      return !kept_.contains(index) && kind_of(*streams[index]->codecpar) == kind_of(*track.parameters);
    });
    if (like != offered.end()) {
      kept_[*like] = &track;
    } else {
      notify_(fmt::format("{} has not come back as it was, and is left out for now", track.name));
    }
  }
}

void PacketRouter::open_side_tracks(const std::stop_token& stop) {
  const ContainerInput& container = demuxer_->container();
  SideContent content =
      survey_side_content(container.context(), demuxer_->video(), demuxer_->companions(), clock_.origin());
  leave_out_burned_in(content, options_.tracks.burned_in);
  content.start = options_.start;
  content.duration = options_.duration;
  if (can_be_scouted(container)) {
    Demuxer scout(input_, options_, pool_, stop);
    late_tracks_ = scout_broadcast(scout, clock_.origin(), options_.tracks.sound.empty(), content, stop);
  }
  leave_out_silent_tracks(content);
  side_tracks_ = std::make_shared<SideTracks>(std::make_shared<SideContent>(std::move(content)));
  for (const SideTrack& track : side_tracks_->content().tracks) kept_[track.index] = &track;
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
    const bool kept = kept_.contains(stream->index);
    const bool played = sound_ && sound_->stream_index() == stream->index;
    if (stream != &demuxer_->video() && !kept && !played && !demuxer_->programs().is_doubtful(stream->index))
      stream->discard = AVDISCARD_ALL;
  }
}

bool PacketRouter::is_broadcast() const {
  // Ogg has that flag too, but leaves out repeated pictures, so its gaps are real.
  const ContainerInput& container = demuxer_->container();
  return ((container.context().iformat->flags & AVFMT_TS_DISCONT) != 0 && !container.is("ogg")) ||
         container.is("hls");
}

Damage PacketRouter::damage() const { return receiver_ ? receiver_->damage() : demuxer_damage(); }

Damage PacketRouter::demuxer_damage() const {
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
  keep(std::move(packet), stream);
  return true;
}

void PacketRouter::keep(AvPacket packet, const AVStream& stream) {
  const auto kept = kept_.find(packet->stream_index);
  if (kept == kept_.end()) return;
  const bool long_before =
      packet->pts != AV_NOPTS_VALUE && !shows_until_replaced(*stream.codecpar, *packet) &&
      to_seconds(packet->pts, stream.time_base) + to_seconds(packet->duration, stream.time_base) <
          options_.start - 1;
  if (long_before) return;
  packet->stream_index = kept->second->index;
  av_packet_rescale_ts(packet.get(), stream.time_base, kept->second->time_base);
  side_tracks_->push(std::move(packet));
}

void PacketRouter::start_receiving() {
  receiver_.emplace(demuxer_->delivery(), [this](const std::stop_token& stop) { return receive(stop); });
}

Receiver::Arrival PacketRouter::receive(const std::stop_token& stop) {
  const AVStream& video = demuxer_->video();
  const bool has_all =
      reached_[video.index] >= options_.start + options_.duration.value_or(INFINITY) && !awaits_sound();
  Receiver::Arrival arrival{.is_last = video_.empty() && (has_all || !route_one(stop))};
  if (sound_) sound_->deliver_until(INFINITY);
  arrival.damage = demuxer_damage();
  if (video_.empty()) return arrival;
  arrival.video = std::move(video_.front());
  video_.pop_front();
  if (has_times() && arrival.video->dts != AV_NOPTS_VALUE)
    arrival.time = to_seconds(arrival.video->dts, video.time_base);
  return arrival;
}

void PacketRouter::put_on_clock(AVPacket& packet, const AVStream& stream) {
  const AVRational tick = stream.time_base;
  // Three centuries. Only damage gives more, and sums of such times would overflow.
  const std::int64_t limit = to_ticks(1e10, tick);
  for (std::int64_t* time : {&packet.pts, &packet.dts}) {
    if (*time < -limit || *time > limit) *time = AV_NOPTS_VALUE;
  }
  if (packet.duration < 0 || packet.duration > limit) packet.duration = 0;
  // After a short study, FFmpeg leaves a stream's first sound without lengths.
  if (packet.duration == 0 && demuxer_->delivery() == Delivery::pushed && is_sound(&stream) &&
      stream.codecpar->sample_rate > 0) {
    packet.duration = av_rescale_q(av_get_audio_frame_duration2(stream.codecpar, packet.size),
                                   {1, stream.codecpar->sample_rate}, tick);
  }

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
  if (receiver_) return receiver_->pop(stop);
  while (video_.empty()) {
    if (!route_one(stop)) return nullptr;
  }
  AvPacket packet = std::move(video_.front());
  video_.pop_front();
  return packet;
}

void PacketRouter::feed_sound(double time, const std::stop_token& stop) {
  if (!sound_ || receiver_) return;
  constexpr double lead = 0.5;
  constexpr std::size_t most_packets = 240;
  const int video = demuxer_->video().index;
  while (!sound_->reaches(time + lead) && reached_[video] < time + widest_interleave &&
         video_.size() < most_packets && route_one(stop)) {
  }
  sound_->deliver_until(time + lead);
}

bool PacketRouter::awaits_sound() {
  const double end = options_.start + options_.duration.value_or(INFINITY);
  const auto is_behind = [&](const auto& kept) {
    // The output's end is its first frame's time and the duration, so it may lie a little after `end`.
    return kept.second->is_sound() && reached_[kept.first] < end + 0.2;
  };
  return std::ranges::any_of(kept_, is_behind) && reached_[demuxer_->video().index] < end + widest_interleave;
}

void PacketRouter::finish(const std::stop_token& stop) {
  if (receiver_) {
    // Without times it cannot tell its own end, and has no side tracks either.
    while (has_times() && receiver_->pop(stop)) continue;
  } else {
    if (sound_) sound_->deliver_until(options_.start + options_.duration.value_or(INFINITY));
    while (awaits_sound() && route_one(stop)) video_.clear();
  }
  if (side_tracks_ && !stop.stop_requested()) side_tracks_->mark_complete();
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

bool PacketRouter::seek_to_packet(std::int64_t position, std::int64_t ticks, const std::stop_token& stop) {
  if (has_times() && !is_broadcast())
    return ticks != AV_NOPTS_VALUE && seek(to_seconds(ticks, demuxer_->video().time_base), 0, stop);
  if (position < 0) return false;
  demuxer_->seek_to_byte(position);
  restart(0);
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
