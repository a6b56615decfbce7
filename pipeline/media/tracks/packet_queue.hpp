#pragma once

#include <cstdint>
#include <deque>
#include <span>

#include "base/descriptor.hpp"
#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// A queue of packets whose far end may lie in a temporary file without a name. For one thread at a time.
class PacketQueue {
 public:
  PacketQueue() = default;
  /// `contents` is a literal that says what the packets are, for a message.
  explicit PacketQueue(const char* contents) : contents_(contents) {}

  bool empty() const { return in_memory_.empty(); }
  const AVPacket& front() const { return *in_memory_.front(); }
  std::size_t bytes_in_memory() const { return bytes_; }

  /// Throws a runtime error if the file cannot be written.
  void push(AvPacket packet, bool spare_memory);
  AvPacket pop();
  /// Pushes a copy of every packet.
  void copy_to(PacketQueue& other) const;

 private:
  void keep(AvPacket packet);
  void store(const AVPacket& packet);
  AvPacket load(std::int64_t& position) const;

  const char* contents_ = "the sound that comes before the picture";
  std::deque<AvPacket> in_memory_;  ///< Never empty while the file has any, which come after these.
  std::size_t bytes_ = 0;
  Descriptor file_;
  std::int64_t read_position_ = 0;
  std::int64_t write_position_ = 0;
};

}  // namespace reelay
