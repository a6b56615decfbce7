#include "pipeline/media/tracks/output_tags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "pipeline/media/libav/libav_versions.hpp"
#include "pipeline/media/tracks/track_writer.hpp"

namespace reelay {
namespace {

struct FixedTags {
  std::string_view container;
  std::string_view keys;  ///< Each between spaces.
};

/// What FFmpeg's muxers write, where they have only certain places. Those of `has_free_tags` write any key.
constexpr auto fixed_tags = std::to_array<FixedTags>({
    {"mp4",
     " creation_time title artist album_artist composer album date encoding_tool comment genre copyright "
     "grouping "
     "lyrics description synopsis show episode_id network keywords episode_sort season_number media_type "
     "hd_video "
     "gapless_playback compilation track disc tmpo location "},
    {"mov",
     " creation_time artist title author album date comment genre copyright make model location keywords "
     "xmp "},
    {"avi", " title artist album comment copyright date genre language track encoded_by "},
    {"mxf", " creation_time reel_name "},
    {"ts", " service_name service_provider "},
});

bool has_free_tags(const ContainerKind& container) {
  constexpr auto muxers =
      std::to_array<std::string_view>({"matroska", "webm", "nut", "ogg", "ogv", "flv", "asf"});
  return std::ranges::count(muxers, container.muxer().name) > 0;
}

bool has_place_for(const ContainerKind& container, const std::string& key) {
  const auto* fixed = std::ranges::find(fixed_tags, container.name(), &FixedTags::container);
  if (fixed == fixed_tags.end()) return has_free_tags(container);
  return fixed->keys.find(' ' + lower_case(key) + ' ') != std::string_view::npos;
}

/// Phones name theirs as in `com.apple.quicktime.model`.
bool is_from_camera(const std::string& key) {
  const std::string lower = lower_case(key);
  return lower.starts_with("com.") || lower == "make" || lower == "model" || lower == "reel_name";
}

/// Matroska has turned them into capitals, and QuickTime's readers mind that.
std::string quicktime_key(const std::string& key) {
  if (std::ranges::any_of(key, [](char letter) { return letter >= 'a' && letter <= 'z'; })) return key;
  std::string lower = lower_case(key);
  if (lower.ends_with(".iso6709")) lower.replace(lower.rfind('.'), 4, ".ISO");
  return lower;
}

void add_file_tags(Tags tags, Muxer& muxer, const Notify& notify) {
  const ContainerKind& container = muxer.kind();
  Tags homeless = tags;
  std::erase_if(homeless, [&](const auto& tag) { return has_place_for(container, tag.first); });
  // With free keys, a title is no longer where players look for it, so only a camera's tags are worth that.
  if (container.is_quicktime() &&
      std::ranges::any_of(homeless, [](const auto& tag) { return is_from_camera(tag.first); })) {
    muxer.use_free_tags();
    for (const auto& [key, value] : std::exchange(tags, {})) tags[quicktime_key(key)] = value;
  } else if (!homeless.empty()) {
    notify(fmt::format("dropped {}: {} has no place for that", tags_text(homeless), container.name()));
    std::erase_if(tags, [&](const auto& tag) { return homeless.contains(tag.first); });
  }
  add_tags(&muxer.context().metadata, tags);
}

/// They say what each part of the picture shows, which holds if it is only scaled.
void add_view_tags(const SideContent& content, Muxer& muxer, AVStream& video, const Notify& notify) {
  const ContainerKind& container = muxer.kind();
  const double shape = av_q2d(video.sample_aspect_ratio) * video.codecpar->width / video.codecpar->height;
  for (const ViewTag& tag : content.view_tags) {
    if (std::abs(shape / content.display_aspect - 1) > 0.02) {
      notify(fmt::format("dropped {}: the picture has another shape now", tag.name));
    } else if (container.is_matroska() || (container.name() == "mp4" && tag.fits_mp4)) {
      add_side_data(video, tag.type, tag.bytes);
      if (container.is_quicktime()) muxer.context().strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    } else {
      tell_dropped(notify, tag.name, container);
    }
  }
}

}  // namespace

void add_input_tags(const SideContent& content, Muxer& muxer, AVStream& video, TagSieve& sieve,
                    const Notify& notify) {
  Tags file_tags = sieve.sift(content.file_tags);
  add_tags(&video.metadata, content.video_tags);
  if (!content.reel.empty() && sieve.passes_descriptions()) {
    // QuickTime has it in the track of the timecode.
    const bool has_timecode = !tag_value(muxer.context().metadata, "timecode").empty();
    if (muxer.kind().is_matroska() || (muxer.kind().name() == "mov" && has_timecode)) {
      add_tags(&video.metadata, {{"reel_name", content.reel}});
    } else {
      file_tags["reel_name"] = content.reel;
    }
  }
  add_file_tags(std::move(file_tags), muxer, notify);
  add_view_tags(content, muxer, video, notify);
}

std::string tags_text(const Tags& tags) {
  constexpr int most_named = 8;
  std::string text;
  int count = 0;
  for (const auto& [key, value] : tags) {
    if (++count > most_named) return fmt::format("{} and {} more", text, tags.size() - most_named);
    text += (count > 1 ? ", " : tags.size() > 1 ? "the tags " : "the tag ") + excerpt(key);
  }
  return text;
}

}  // namespace reelay
