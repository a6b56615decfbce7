#include "pipeline/media/mux/playlists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "pipeline/media/mux/output_file.hpp"

namespace reelay {
namespace {

constexpr const char* playlist_head = "#EXTM3U\n#EXT-X-VERSION:3\n#EXT-X-INDEPENDENT-SEGMENTS\n";

std::string relative_url(std::string_view file_name) {
  std::string url;
  for (const unsigned char letter : file_name) {
    const bool is_plain =
        letter < 0x80 && (std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.');
    url += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return url;
}

}  // namespace

std::string to_string(const MediaPlaylist& playlist) {
  std::string text = fmt::format("{}#EXT-X-TARGETDURATION:{}\n#EXT-X-MEDIA-SEQUENCE:{}\n", playlist_head,
                                 std::max(std::lround(playlist.longest_segment), 1L), playlist.first_number);
  if (!playlist.is_live) text += "#EXT-X-PLAYLIST-TYPE:VOD\n";
  for (const ListedSegment& segment : playlist.segments)
    text += fmt::format("#EXTINF:{:.6f},\n{}\n", segment.seconds, relative_url(segment.name));
  return playlist.has_ended ? text + "#EXT-X-ENDLIST\n" : text;
}

MasterPlaylist::MasterPlaylist(OutputName output, bool overwrite, std::size_t sizes)
    : output_(std::move(output)), sizes_(sizes), overwrite_(overwrite) {
  const OutputFile tried(output_, overwrite_);
}

void MasterPlaylist::tell(const Variant& variant) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(variants_, [&](const Variant& known) { return known.name == variant.name; });
  variants_.push_back(variant);
  if (variants_.size() < sizes_) return;
  std::ranges::sort(variants_, std::greater(), [](const Variant& each) { return each.size.height; });
  std::string text = playlist_head;
  for (const Variant& each : variants_) {
    text += fmt::format("#EXT-X-STREAM-INF:BANDWIDTH={},RESOLUTION={},FRAME-RATE={:.3f}{}\n{}\n",
                        each.peak_bitrate, to_string(each.size), each.frame_rate,
                        each.codecs.empty() ? "" : fmt::format(",CODECS=\"{}\"", each.codecs),
                        relative_url(each.name));
  }
  write_whole(output_, std::exchange(overwrite_, true), std::as_bytes(std::span(text)));
}

}  // namespace reelay
