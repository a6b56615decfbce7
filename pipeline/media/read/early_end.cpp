#include "pipeline/media/read/early_end.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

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
  if (container.is("ogg")) return lacks_last_ogg_page(*file);
  return container.is("gif") && lacks_gif_trailer(*file);
}

}  // namespace reelay
