#include "pipeline/media/tracks/tag_sieve.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <span>

#include "base/text.hpp"
#include "pipeline/media/tracks/output_tags.hpp"

namespace reelay {
namespace {

using Words = std::initializer_list<std::string_view>;

bool has_part(const std::string& key, Words parts) {
  const std::string lower = lower_case(key);
  return std::ranges::any_of(parts, [&](auto part) { return lower.find(part) != std::string::npos; });
}

/// For what is also a part of harmless words, as "make" is of "remake".
bool has_word(const std::string& key, Words words) {
  std::string spaced = ' ' + lower_case(key) + ' ';
  std::ranges::replace_if(spaced, [](unsigned char letter) { return std::isalpha(letter) == 0; }, ' ');
  return std::ranges::any_of(
      words, [&](auto word) { return spaced.find(fmt::format(" {} ", word)) != std::string::npos; });
}

/// As in ISO 6709: "+48.8584+002.2945/".
bool is_coordinates(std::string_view value) {
  const auto is_sign = [](char letter) { return letter == '+' || letter == '-'; };
  return value.find_first_not_of("+-./0123456789") == std::string_view::npos &&
         std::ranges::count_if(value, is_sign) >= 2 && std::ranges::count(value, '.') >= 2 &&
         is_sign(value[0]);
}

bool tells_place(const std::string& key, const std::string& value) {
  return has_part(key, {"location", "gps", "iso6709", "latitude", "longitude", "altitude", "coordinates",
                        "geotag"}) ||
         has_word(key, {"xyz", "loci", "geo", "place", "city", "lat", "lon"}) || is_coordinates(value) ||
         has_part(value, {"gpslatitude"});
}

bool may_tell_device(const std::string& key) {
  // Makers put anything under their own keys.
  if (lower_case(key).starts_with("com.")) {
    return !has_word(key, {"creationdate", "fps", "title", "description", "comment", "author", "artist",
                           "copyright", "keywords"});
  }
  return has_part(key, {"manufacturer", "firmware", "serial", "camera", "device", "software", "company_name",
                        "product_name", "handler_name", "encoding_tool", "makernote", "exif", "xmp"}) ||
         has_word(key, {"make", "model", "lens", "vendor"});
}

/// Subtitles need theirs.
bool is_font(const SideTrack& track) {
  const AVCodecID codec = track.parameters->codec_id;
  return codec == AV_CODEC_ID_TTF || codec == AV_CODEC_ID_OTF ||
         std::ranges::any_of(track.tags, [](const auto& tag) {
           return lower_case(tag.first) == "mimetype" && has_word(tag.second, {"font"});
         });
}

}  // namespace

bool TagSieve::passes(const SideTrack& track) {
  if (metadata_ == Metadata::automatic || metadata_ == Metadata::keep) return true;
  // Any other file may be a cover, or a log of the way.
  if (track.parameters->codec_type != AVMEDIA_TYPE_ATTACHMENT || is_font(track)) return true;
  held_tracks_.push_back(track.name);
  return false;
}

Tags TagSieve::sift(Tags tags) {
  std::erase_if(tags, [this](const auto& tag) {
    const auto& [key, value] = tag;
    const std::string lower = lower_case(key);
    if (metadata_ == Metadata::none) return lower != "language" && lower != "filename" && lower != "mimetype";
    if (metadata_ != Metadata::discreet || (!tells_place(key, value) && !may_tell_device(key))) return false;
    // Every track of an MP4 has one, and gets another.
    if (lower != "handler_name") held_tags_.insert(tag);
    return true;
  });
  return tags;
}

void TagSieve::sift_parts(AVFormatContext& output) {
  const auto sift_in_place = [this](AVDictionary*& dictionary) {
    const Tags all = tags_of(dictionary);
    const Tags passed = sift(all);
    if (passed == all) return;
    av_dict_free(&dictionary);
    add_tags(&dictionary, passed);
  };
  for (AVStream* stream : std::span(output.streams, output.nb_streams)) sift_in_place(stream->metadata);
  for (AVChapter* chapter : std::span(output.chapters, output.nb_chapters)) sift_in_place(chapter->metadata);
}

void TagSieve::tell(const AVFormatContext& output, const Notify& notify) const {
  if (metadata_ == Metadata::discreet) {
    std::vector<std::string> names = held_tracks_;
    if (!held_tags_.empty()) names.push_back(tags_text(held_tags_));
    if (names.empty()) return;
    notify(fmt::format("dropped {}: the filters hide something; --metadata keep keeps that",
                       fmt::join(names, ", ")));
  } else if (metadata_ == Metadata::automatic) {
    Tags places = tags_of(output.metadata);
    // Only these containers store any tag of a stream.
    if (has_word(output.oformat->name, {"matroska", "webm", "nut", "ogg", "ogv"})) {
      for (const AVStream* stream : std::span(output.streams, output.nb_streams))
        places.merge(tags_of(stream->metadata));
    }
    std::erase_if(places, [](const auto& tag) { return !tells_place(tag.first, tag.second); });
    if (!places.empty())
      notify(fmt::format("kept the location, in {}; --metadata none leaves it out", tags_text(places)));
  }
}

}  // namespace reelay
