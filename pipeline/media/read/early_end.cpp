#include "pipeline/media/read/early_end.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <string>

namespace reelay {
namespace {

bool ends_inside_a_broadcast_packet(const ContainerInput& container, std::int64_t last_position) {
  std::int64_t packet_bytes = 0;
  av_opt_get_int(&container.context(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet_bytes);
  if (packet_bytes <= 0 || last_position < 0) return false;
  // Positions count back from where a packet's 188 bytes end, and error correction may come after those.
  const std::int64_t size =
      container.file() != nullptr ? container.file()->size() : avio_tell(container.context().pb);
  const std::int64_t rest = (size - last_position) % packet_bytes;
  return rest != 0 && rest != packet_bytes - 188;
}

bool lacks_last_ogg_page(const InputFile& file) {
  constexpr std::size_t longest_page = 65'307;
  constexpr std::size_t header_bytes = 27;
  constexpr int ends_stream = 4;
  const std::string tail = file.tail(longest_page);
  const std::size_t page = tail.rfind("OggS");
  if (page == std::string::npos) return false;
  if (page + header_bytes > tail.size()) return true;
  const std::size_t segments = static_cast<std::uint8_t>(tail[page + header_bytes - 1]);
  std::size_t end = page + header_bytes + segments;
  for (const char length : tail.substr(page + header_bytes, segments))
    end += static_cast<std::uint8_t>(length);
  return end > tail.size() || (tail[page + 5] & ends_stream) == 0;
}

bool lacks_gif_trailer(const InputFile& file) {
  // Some programs leave the trailer off, or pad the file, and the last byte is then 0.
  const std::string tail = file.tail(1);
  return !tail.empty() && tail != ";" && tail[0] != '\0' && tail != "\n";
}

/// FFmpeg gives the lines that such a file lacks as black, without a word. Of several parts it cannot tell.
bool lacks_exr_lines(const InputFile& file) {
  constexpr int tiled = 0x02;
  constexpr int deep_or_in_parts = 0x18;
  const int flags = file.head()[5];
  if (!file.seekable() || (flags & deep_or_in_parts) != 0) return false;
  // An attribute is a name, a type, a length and a value. An empty name ends them.
  constexpr std::size_t longest_attribute_head = 256 + 256 + 4;
  std::int64_t table = 8;
  for (std::string text; !(text = file.part(table, longest_attribute_head)).starts_with('\0');) {
    const std::size_t type_end = text.find('\0', text.find('\0') + 1);
    if (type_end == std::string::npos || type_end + 5 > text.size()) return true;
    table += type_end + 5 + AV_RL32(&text[type_end + 1]);
  }
  // The table of the blocks' places ends where the first block begins. A writer fills it in last.
  std::int64_t first = file.size();
  std::int64_t last = 0;
  for (std::int64_t entry = table + 1; entry + 8 <= first; entry += 8) {
    const std::string bytes = file.part(entry, 8);
    const auto place = static_cast<std::int64_t>(bytes.size() == 8 ? AV_RL64(bytes.data()) : 0);
    if (place <= entry || place >= file.size()) return true;
    first = std::min(first, place);
    last = std::max(last, place);
  }
  const std::int64_t length_at = last + ((flags & tiled) != 0 ? 16 : 4);
  const std::string length = file.part(length_at, 4);
  return last == 0 || length.size() < 4 || length_at + 4 + AV_RL32(length.data()) > file.size();
}

}  // namespace

std::int64_t packets_beyond_end(const ContainerInput& container) {
  const std::int64_t size =
      container.file() != nullptr ? container.file()->size() : avio_size(container.context().pb);
  std::int64_t count = 0;
  for (AVStream* stream : container.streams()) {
    for (int index = avformat_index_get_entries_count(stream) - 1; index >= 0 && size > 0; --index) {
      const AVIndexEntry& entry = *avformat_index_get_entry(stream, index);
      if (entry.pos <= size - entry.size) break;
      ++count;
    }
  }
  return count;
}

bool is_cut_short(const ContainerInput& container, std::int64_t last_position) {
  const InputFile* file = container.file();
  if (file != nullptr && file->has_shrunk()) return true;
  if (container.is("mov")) return packets_beyond_end(container) > 0;
  if (container.is("mpegts")) return ends_inside_a_broadcast_packet(container, last_position);
  if (file == nullptr) return false;
  if (container.is("avi")) {
    const std::uint32_t declared = AV_RL32(&file->head()[4]);
    return declared != UINT32_MAX && declared > file->size();
  }
  if (container.is("dv")) {
    constexpr int sequence_bytes = 12'000;  // A frame has ten or twelve of these.
    return file->size() % sequence_bytes != 0;
  }
  if (container.is("exr_pipe")) return lacks_exr_lines(*file);
  if (container.is("ogg")) return lacks_last_ogg_page(*file);
  return container.is("gif") && lacks_gif_trailer(*file);
}

}  // namespace reelay
