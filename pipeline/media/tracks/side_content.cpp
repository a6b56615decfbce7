#include "pipeline/media/tracks/side_content.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "pipeline/media/libav/libav_versions.hpp"

namespace reelay {
namespace {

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

}  // namespace reelay
