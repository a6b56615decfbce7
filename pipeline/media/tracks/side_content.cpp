#include "pipeline/media/tracks/side_content.hpp"

extern "C" {
#include <libavutil/timecode.h>
}

extern "C" {
#include <libavutil/stereo3d.h>
}

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "pipeline/media/libav/libav_versions.hpp"

namespace reelay {
namespace {

/// Without the tags that describe how the input was made or stored, and those that travel another way.
Tags lasting_tags(const AVDictionary* dictionary) {
  constexpr auto stale = std::to_array<std::string_view>(
      {"encoder", "major_brand", "minor_version", "compatible_brands", "duration", "bps", "number_of_",
       "_statistics_", "vendor_id", "rotate", "alpha_mode", "timecode", "stereo_mode", "reel_", "location-",
       "variant_bitrate",
       // MXF's.
       "uid", "generation_uid", "operational_pattern", "application_platform", "toolkit_version",
       "product_version", "product_uid", "material_package_umid", "file_package_umid", "modification_date"});
  Tags tags = tags_of(dictionary);
  std::erase_if(tags, [&](const auto& tag) {
    const std::string key = lower_case(tag.first);
    return std::ranges::any_of(stale, [&](std::string_view start) { return key.starts_with(start); });
  });
  return tags;
}

/// From the video, else from the file, else from any stream.
std::string find_tag(const AVFormatContext& input, const AVStream& video, const char* key) {
  std::string value = tag_value(video.metadata, key);
  if (value.empty()) value = tag_value(input.metadata, key);
  for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
    if (value.empty()) value = tag_value(stream->metadata, key);
  }
  return value;
}

double start_of_video(const AVStream& video, double origin) {
  return video.start_time == AV_NOPTS_VALUE ? 0 : to_seconds(video.start_time, video.time_base) - origin;
}

Tags file_tags_of(const AVFormatContext& input, const AVStream& video) {
  Tags tags = lasting_tags(input.metadata);
  // MXF's name for the date, and who wrote it, if that was no camera.
  const std::string date = tag_value(input.metadata, "modification_date");
  if (!date.empty() && !date.starts_with("0")) tags.emplace("creation_time", date);
  if (tag_value(input.metadata, "company_name") == "FFmpeg") {
    tags.erase("company_name");
    tags.erase("product_name");
  }
  const std::string video_date = tag_value(video.metadata, "creation_time");
  if (!video_date.empty()) tags.emplace("creation_time", video_date);
  return tags;
}

/// QuickTime keeps the timecode and the chapters' titles in tracks, which a muxer makes anew.
bool is_made_anew(const AVStream& stream, const AVFormatContext& input) {
  const std::uint32_t tag = stream.codecpar->codec_tag;
  return stream.codecpar->codec_type == AVMEDIA_TYPE_DATA &&
         (tag == MKTAG('t', 'm', 'c', 'd') ||
          (input.nb_chapters > 0 && stream.codecpar->codec_id == AV_CODEC_ID_BIN_DATA &&
           tag != MKTAG('g', 'p', 'm', 'd')));
}

void add_stream(SideContent& content, const AVFormatContext& input, AVStream& stream) {
  const AVMediaType type = stream.codecpar->codec_type;
  const bool is_played = type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_SUBTITLE;
  if (is_played && (stream.codecpar->codec_id == AV_CODEC_ID_NONE || is_misread_pcm(input, stream))) {
    content.left_out.push_back(track_name(stream) + ": this version of FFmpeg cannot read it");
  } else if (is_played || type == AVMEDIA_TYPE_ATTACHMENT) {
    content.tracks.push_back(side_track_of(input, stream));
  } else if (!is_made_anew(stream, input)) {
    content.left_out.push_back(track_name(stream));
  }
}

void add_view_tags(SideContent& content, const AVStream& video) {
  const AVCodecParameters& picture = *video.codecpar;
  const AVRational pixel =
      is_positive(video.sample_aspect_ratio) ? video.sample_aspect_ratio : picture.sample_aspect_ratio;
  content.display_aspect =
      (is_positive(pixel) ? av_q2d(pixel) : 1) * picture.width / std::max(picture.height, 1);
  if (const auto bytes = side_data(video, AV_PKT_DATA_SPHERICAL); !bytes.empty())
    content.view_tags.push_back({"the 360-degree tag", AV_PKT_DATA_SPHERICAL, {bytes.begin(), bytes.end()}});
  if (has_further_layers(video)) {
    content.left_out.emplace_back("the video's second eye or layer");
  } else if (const auto bytes = side_data(video, AV_PKT_DATA_STEREO3D); bytes.size() >= sizeof(AVStereo3D)) {
    const auto& stereo = *reinterpret_cast<const AVStereo3D*>(bytes.data());
    // Scaling and coding blend the eyes of any other packing.
    if (stereo.type == AV_STEREO3D_SIDEBYSIDE || stereo.type == AV_STEREO3D_TOPBOTTOM) {
      content.view_tags.push_back(
          {"the 3D tag", AV_PKT_DATA_STEREO3D, {bytes.begin(), bytes.end()}, stereo.flags == 0});
    } else if (stereo.type != AV_STEREO3D_2D) {
      content.left_out.emplace_back("the 3D tag");
    }
  } else if (!tag_value(video.metadata, "stereo_mode").empty()) {
    content.left_out.emplace_back("the 3D tag");
  }
}

std::vector<AVIndexEntry> index_of(AVStream& stream) {
  std::vector<AVIndexEntry> entries;
  for (int place = 0; place < avformat_index_get_entries_count(&stream); ++place)
    entries.push_back(*avformat_index_get_entry(&stream, place));
  return entries;
}

}  // namespace

SideTrack side_track_of(const AVFormatContext& input, const AVStream& stream) {
  const std::string_view container = input.iformat->name;
  const AVCodecID codec = stream.codecpar->codec_id;
  const bool is_checked = codec == AV_CODEC_ID_AAC || codec == AV_CODEC_ID_AC3 || codec == AV_CODEC_ID_EAC3 ||
                          codec == AV_CODEC_ID_MP2 || codec == AV_CODEC_ID_MP3;
  return {.index = stream.index,
          .name = track_name(stream),
          .parameters = copy_of(*stream.codecpar),
          .time_base = stream.time_base,
          .disposition = stream.disposition,
          .tags = lasting_tags(stream.metadata),
          .describes_each_packet = is_checked && (container.starts_with("mpeg") || container == "hls")};
}

Slate slate_of(const AVFormatContext& input, const AVStream& video, Ratio rate, double origin) {
  return with_timecode({.rate = rate, .start = start_of_video(video, origin)},
                       find_tag(input, video, "timecode"));
}

Slate with_timecode(Slate slate, const std::string& text) {
  if (AVTimecode code{};
      !text.empty() && av_timecode_init_from_string(&code, to_av(slate.rate), text.c_str(), nullptr) >= 0) {
    slate.timecode = std::max(code.start, 0);
    slate.drops_numbers = (code.flags & AV_TIMECODE_FLAG_DROPFRAME) != 0;
  }
  return slate;
}

SideContent survey_side_content(const AVFormatContext& input, const AVStream& video,
                                const Companions& companions, double origin) {
  SideContent content{.file_tags = file_tags_of(input, video),
                      .video_tags = lasting_tags(video.metadata),
                      .reel = find_tag(input, video, "reel_name"),
                      .timecode = find_tag(input, video, "timecode"),
                      .video_start = start_of_video(video, origin)};
  for (const int index : companions.streams) add_stream(content, input, *input.streams[index]);
  if (const auto& others = companions.other_programs; !others.empty()) {
    content.left_out.push_back(fmt::format("programme{} {}: --program takes another than {}",
                                           others.size() > 1 ? "s" : "", fmt::join(others, ", "),
                                           *companions.program));
  }
  if (!side_data(video, AV_PKT_DATA_DOVI_CONF).empty())
    content.left_out.emplace_back("the Dolby Vision data");
  add_view_tags(content, video);
  for (const AVChapter* chapter : std::span(input.chapters, input.nb_chapters)) {
    content.chapters.push_back({to_seconds(chapter->start, chapter->time_base) - origin,
                                to_seconds(chapter->end, chapter->time_base) - origin,
                                tags_of(chapter->metadata)});
  }
  return content;
}

void leave_out_burned_in(SideContent& content, std::span<const int> tracks) {
  std::erase_if(content.tracks, [&](const SideTrack& track) {
    if (std::ranges::count(tracks, track.index) == 0) return false;
    content.left_out.push_back(track.name + ": it is burned in");
    return true;
  });
}

void leave_out_silent_tracks(SideContent& content) {
  std::erase_if(content.tracks, [&](const SideTrack& track) {
    const SoundShape shape(*track.parameters);
    if (!track.is_sound() || (shape.rate > 0 && shape.channels > 0)) return false;
    content.left_out.push_back(track.name + ": it is announced, but none of it was found in time");
    return true;
  });
}

/// MP4 has the width in a box that older versions pass over. They then take less of the file than the track
/// has.
bool is_misread_pcm(const AVFormatContext& input, AVStream& stream) {
  const AVCodecParameters& track = *stream.codecpar;
  const int bits = av_get_bits_per_sample(track.codec_id);
  const bool is_guessed = (track.codec_tag == MKTAG('i', 'p', 'c', 'm') && bits == 16) ||
                          track.codec_tag == MKTAG('f', 'p', 'c', 'm');
  if (mp4_tells_pcm_width || !is_guessed) return false;
  const std::vector<AVIndexEntry> own = index_of(stream);
  if (own.empty()) return false;
  std::vector<std::int64_t> starts{avio_size(input.pb)};
  for (AVStream* each : std::span(input.streams, input.nb_streams)) {
    for (const AVIndexEntry& entry : index_of(*each)) starts.push_back(entry.pos);
  }
  std::ranges::sort(starts);
  // Each chunk's bytes that are taken, and those up to whatever comes next.
  std::vector<std::pair<double, double>> chunks;
  std::int64_t chunk_end = -1;
  for (const AVIndexEntry& entry : own) {
    const auto next = std::ranges::upper_bound(starts, entry.pos);
    if (next == starts.end()) break;
    if (std::exchange(chunk_end, entry.pos + entry.size) != entry.pos) chunks.emplace_back();
    chunks.back().first += entry.size;
    chunks.back().second += static_cast<double>(*next - entry.pos);
  }
  constexpr double least_excess = 1.4;  // 24 bits for 16 would be 1.5.
  const auto leaves_much = [](auto chunk) { return chunk.second > least_excess * chunk.first; };
  if (!chunks.empty() && std::ranges::all_of(chunks, leaves_much)) return true;
  // In a fragment the sizes are right, and so hold too many samples.
  if (own.size() < 2) return false;
  const double samples =
      to_seconds(own[1].timestamp - own[0].timestamp, stream.time_base) * track.sample_rate;
  return samples > 0 && own[0].size > least_excess * samples * track.ch_layout.nb_channels * bits / 8;
}

bool shows_until_replaced(const AVCodecParameters& track, const AVPacket& packet) {
  return packet.duration <= 0 &&
         (track.codec_id == AV_CODEC_ID_HDMV_PGS_SUBTITLE || track.codec_id == AV_CODEC_ID_DVB_SUBTITLE);
}

}  // namespace reelay
