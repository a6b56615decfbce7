#include "pipeline/media/tracks/packet_queue.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "base/text.hpp"

namespace reelay {
namespace {

struct StoredPacket {
  std::int64_t pts, dts, duration;
  int size, stream_index, flags, side_data_count;
};

struct StoredSideData {
  std::size_t type, size;
};

/// Not /tmp, which is often memory itself.
const char* temporary_folder() {
  const char* named = std::getenv("TMPDIR");
  return named != nullptr && *named != '\0' ? named : "/var/tmp";
}

[[noreturn]] void fail(const char* contents, int error) {
  throw Error(Fault::runtime,
              fmt::format("cannot keep {} in {}: {}; TMPDIR names another folder", contents,
                          printable(temporary_folder()), std::generic_category().message(error)));
}

Descriptor open_nameless_file(const char* contents) {
  std::string name = std::string(temporary_folder()) + "/reelay-XXXXXX";
  Descriptor file(::mkostemp(name.data(), O_CLOEXEC));
  if (!file) fail(contents, errno);
  ::unlink(name.c_str());
  return file;
}

/// `move` is `pread` or `pwrite`.
template <class Move, class Byte>
void move_all(Move move, const Descriptor& file, Byte* bytes, std::size_t count, std::int64_t& position,
              const char* contents) {
  while (count > 0) {
    const ssize_t moved = move(file.get(), bytes, count, position);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) fail(contents, moved < 0 ? errno : EIO);
    bytes += moved;
    count -= moved;
    position += moved;
  }
}

std::size_t queued_bytes(const AVPacket& packet) { return sizeof packet + packet.size; }

}  // namespace

void PacketQueue::push(AvPacket packet, bool spare_memory) {
  if (!file_ && spare_memory && !empty()) file_ = open_nameless_file(contents_);
  if (file_) {
    store(*packet);
  } else {
    keep(std::move(packet));
  }
}

AvPacket PacketQueue::pop() {
  AvPacket packet = std::move(in_memory_.front());
  in_memory_.pop_front();
  bytes_ -= queued_bytes(*packet);
  if (!empty() || !file_) return packet;
  keep(load(read_position_));
  if (read_position_ == write_position_) {
    file_ = Descriptor();
    read_position_ = write_position_ = 0;
  }
  return packet;
}

void PacketQueue::copy_to(PacketQueue& other) const {
  for (const AvPacket& packet : in_memory_)
    other.push(AvPacket(allocated(av_packet_clone(packet.get()))), false);
  for (std::int64_t position = read_position_; position < write_position_;) other.push(load(position), true);
}

void PacketQueue::keep(AvPacket packet) {
  bytes_ += queued_bytes(*packet);
  in_memory_.push_back(std::move(packet));
}

void PacketQueue::store(const AVPacket& packet) {
  const auto put = [&](const void* bytes, std::size_t count) {
    move_all(::pwrite, file_, static_cast<const char*>(bytes), count, write_position_, contents_);
  };
  const StoredPacket head{packet.pts,          packet.dts,   packet.duration,       packet.size,
                          packet.stream_index, packet.flags, packet.side_data_elems};
  put(&head, sizeof head);
  put(packet.data, packet.size);
  for (const AVPacketSideData& side : std::span(packet.side_data, packet.side_data_elems)) {
    const StoredSideData side_head{side.type, side.size};
    put(&side_head, sizeof side_head);
    put(side.data, side.size);
  }
}

AvPacket PacketQueue::load(std::int64_t& position) const {
  const auto get = [&](void* bytes, std::size_t count) {
    move_all(::pread, file_, static_cast<char*>(bytes), count, position, contents_);
  };
  StoredPacket head{};
  get(&head, sizeof head);
  AvPacket packet = new_packet();
  succeed(av_new_packet(packet.get(), head.size), "allocate a packet");
  get(packet->data, head.size);
  packet->pts = head.pts;
  packet->dts = head.dts;
  packet->duration = head.duration;
  packet->stream_index = head.stream_index;
  packet->flags = head.flags;
  for (int count = 0; count < head.side_data_count; ++count) {
    StoredSideData side{};
    get(&side, sizeof side);
    get(allocated(
            av_packet_new_side_data(packet.get(), static_cast<AVPacketSideDataType>(side.type), side.size)),
        side.size);
  }
  return packet;
}

}  // namespace reelay
