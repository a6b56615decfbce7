#include "pipeline/media/side_tracks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "filters/text.hpp"
#include "pipeline/media/libav_versions.hpp"

namespace reelay {
namespace {

std::size_t queued_bytes(const AVPacket& packet) { return sizeof packet + packet.size; }

/// Without the tags that describe how the input was made or stored.
Tags lasting_tags(const AVDictionary* dictionary) {
  constexpr auto stale = std::to_array<std::string_view>(
      {"encoder", "major_brand", "minor_version", "compatible_brands", "duration", "bps", "number_of_",
       "_statistics_", "vendor_id", "rotate", "alpha_mode", "timecode"});
  Tags tags = tags_of(dictionary);
  std::erase_if(tags, [&](const auto& tag) {
    const std::string key = lower_case(tag.first);
    return std::ranges::any_of(stale, [&](std::string_view start) { return key.starts_with(start); });
  });
  return tags;
}

std::string tag_value(const AVDictionary* dictionary, const char* key) {
  const AVDictionaryEntry* entry = av_dict_get(dictionary, key, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

std::string track_name(const AVStream& stream) {
  const AVMediaType type = stream.codecpar->codec_type;
  const char* kind = (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0 ? "cover picture"
                     : type == AVMEDIA_TYPE_VIDEO                            ? "video"
                     : type == AVMEDIA_TYPE_AUDIO                            ? "sound"
                     : type == AVMEDIA_TYPE_SUBTITLE                         ? "subtitle"
                     : type == AVMEDIA_TYPE_ATTACHMENT                       ? "attachment"
                                                                             : "data";
  std::string details = stream.codecpar->codec_id == AV_CODEC_ID_NONE
                            ? "unknown format"
                            : avcodec_get_name(stream.codecpar->codec_id);
  const std::string language = tag_value(stream.metadata, "language");
  if (!language.empty() && language != "und") details += ", " + printable(language);
  return fmt::format("{} track {} ({})", kind, stream.index, details);
}

bool can_be_kept(const AVCodecParameters& track) {
  // A broadcast may announce sound that it never sends.
  if (track.codec_type == AVMEDIA_TYPE_AUDIO) return track.sample_rate > 0 && track.ch_layout.nb_channels > 0;
  return track.codec_type == AVMEDIA_TYPE_SUBTITLE || track.codec_type == AVMEDIA_TYPE_ATTACHMENT;
}

/// QuickTime keeps the timecode and the chapters' titles in tracks, which a muxer makes anew.
bool is_made_anew(const AVStream& stream, const AVFormatContext& input) {
  const std::uint32_t tag = stream.codecpar->codec_tag;
  return stream.codecpar->codec_type == AVMEDIA_TYPE_DATA &&
         (tag == MKTAG('t', 'm', 'c', 'd') ||
          (input.nb_chapters > 0 && stream.codecpar->codec_id == AV_CODEC_ID_BIN_DATA &&
           tag != MKTAG('g', 'p', 'm', 'd')));
}

}  // namespace

SideContent survey_side_content(const AVFormatContext& input, const AVStream& video, double origin) {
  SideContent content{.file_tags = lasting_tags(input.metadata), .video_tags = lasting_tags(video.metadata)};
  content.timecode = tag_value(video.metadata, "timecode");
  if (content.timecode.empty()) content.timecode = tag_value(input.metadata, "timecode");
  if (video.start_time != AV_NOPTS_VALUE)
    content.video_start = to_seconds(video.start_time, video.time_base) - origin;
  for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
    if (content.timecode.empty()) content.timecode = tag_value(stream->metadata, "timecode");
    if (can_be_kept(*stream->codecpar)) {
      content.tracks.push_back({stream->index, track_name(*stream), copy_of(*stream->codecpar),
                                stream->time_base, stream->disposition, lasting_tags(stream->metadata)});
    } else if (stream != &video && !is_made_anew(*stream, input)) {
      content.left_out.push_back(track_name(*stream));
    }
  }
  if (!side_data(video, AV_PKT_DATA_DOVI_CONF).empty())
    content.left_out.emplace_back("the Dolby Vision data");
  if (!side_data(video, AV_PKT_DATA_SPHERICAL).empty()) content.left_out.emplace_back("the 360-degree tag");
  if (!side_data(video, AV_PKT_DATA_STEREO3D).empty()) content.left_out.emplace_back("the 3D tag");
  for (const AVChapter* chapter : std::span(input.chapters, input.nb_chapters)) {
    content.chapters.push_back({to_seconds(chapter->start, chapter->time_base) - origin,
                                to_seconds(chapter->end, chapter->time_base) - origin,
                                tags_of(chapter->metadata)});
  }
  return content;
}

std::shared_ptr<SideTracks> SideTracks::make_twin() {
  const auto twin = twins_.emplace_back(std::make_shared<SideTracks>(content_));
  for (std::size_t track = 0; track < queues_.size(); ++track) {
    for (const AvPacket& packet : queues_[track])
      twin->queues_[track].emplace_back(allocated(av_packet_clone(packet.get())));
  }
  twin->bytes_ = bytes_;
  twin->complete_ = complete();
  return twin;
}

void SideTracks::mark_complete() {
  complete_ = true;
  for (const auto& twin : twins_) twin->mark_complete();
}

void SideTracks::push(AvPacket packet, const std::stop_token& stop) {
  for (const auto& twin : twins_) twin->push(AvPacket(allocated(av_packet_clone(packet.get()))), stop);
  const auto track = std::ranges::find(content_->tracks, packet->stream_index, &SideTrack::index);
  if (track == content_->tracks.end() || refusing_) return;
  {
    constexpr std::size_t most_bytes = 32 << 20;
    const std::scoped_lock lock(mutex_);
    bytes_ += queued_bytes(*packet);
    queues_[track - content_->tracks.begin()].push_back(std::move(packet));
    if (bytes_ < most_bytes) return;
  }
  // The writer begins with its first frame, which is usually on its way. If it is not, waiting would hang.
  std::unique_lock lock(drain_mutex_);
  if (!std::exchange(waited_for_drain_, true)) {
    drain_set_.wait_for(lock, stop, std::chrono::seconds(2), [&] { return drain_ != nullptr; });
  }
  if (drain_) drain_();
}

void SideTracks::clear() {
  const std::scoped_lock lock(mutex_);
  for (auto& queue : queues_) queue.clear();
  bytes_ = 0;
}

void SideTracks::refuse_packets() {
  refusing_ = true;
  clear();
}

std::optional<double> SideTracks::earliest() {
  const std::scoped_lock lock(mutex_);
  std::optional<double> earliest;
  for (std::size_t track = 0; track < queues_.size(); ++track) {
    if (queues_[track].empty()) continue;
    // A packet without a time has the lowest, so it goes at once.
    const double time = to_seconds(queues_[track].front()->pts, content_->tracks[track].time_base);
    earliest = std::min(time, earliest.value_or(time));
  }
  return earliest;
}

AvPacket SideTracks::take(std::size_t track, double until) {
  const std::scoped_lock lock(mutex_);
  auto& queue = queues_[track];
  if (queue.empty() || to_seconds(queue.front()->pts, content_->tracks[track].time_base) > until)
    return nullptr;
  AvPacket packet = std::move(queue.front());
  queue.pop_front();
  bytes_ -= queued_bytes(*packet);
  return packet;
}

void SideTracks::set_overflow_drain(std::function<void()> drain) {
  const std::scoped_lock lock(drain_mutex_);
  drain_ = std::move(drain);
  drain_set_.notify_all();
}

}  // namespace reelay
