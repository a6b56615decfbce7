#include "pipeline/media/write/captions.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace reelay {
namespace {

constexpr std::size_t most_bytes_a_frame = 3 * 31;  // The count has five bits.

bool is_padding(const std::uint8_t* triplet) {
  const bool is_valid = (triplet[0] & 4) != 0;
  const bool is_line_21 = (triplet[0] & 2) == 0;
  return !is_valid || (is_line_21 && ((triplet[1] | triplet[2]) & 0x7F) == 0);
}

}  // namespace

void CaptionQueue::collect(const CaptionMark& mark) {
  // What came before the output's first frame, or from another source, is not this output's.
  const bool is_first = !std::exchange(has_begun_, true);
  if (mark.log != log_) position_ = is_first || log_ ? mark.first : 0;
  log_ = mark.log;
  mark.read_from(position_, waiting_);
  position_ = std::max(position_, mark.end);
  if (waiting_.size() <= most_bytes_a_frame) return;
  auto kept = waiting_.begin();
  for (auto triplet = waiting_.begin(); triplet != waiting_.end(); triplet += 3) {
    if (!is_padding(&*triplet)) kept = kept == triplet ? kept + 3 : std::copy_n(triplet, 3, kept);
  }
  waiting_.erase(kept, waiting_.end());
}

std::vector<std::uint8_t> CaptionQueue::take_for_frame() {
  const auto end =
      waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(waiting_.size(), most_bytes_a_frame));
  std::vector<std::uint8_t> triplets(waiting_.begin(), end);
  waiting_.erase(waiting_.begin(), end);
  return triplets;
}

bool CaptionQueue::has_waiting_text() const {
  for (std::size_t place = 0; place < waiting_.size(); place += 3) {
    if (!is_padding(&waiting_[place])) return true;
  }
  return false;
}

void add_captions_to_hevc(AVPacket& packet, std::span<const std::uint8_t> triplets) {
  constexpr int first_type_without_slices = 32;
  int slice = 0;
  const auto begins_slice = [&](const std::uint8_t* at) {
    return at[0] == 0 && at[1] == 0 && at[2] == 1 && at[3] >> 1 < first_type_without_slices;
  };
  while (slice + 5 <= packet.size && !begins_slice(packet.data + slice)) ++slice;
  if (slice + 5 > packet.size) return;

  // A message of registered user data, as ATSC A/72 has it.
  constexpr std::uint8_t prefix_message = 39 << 1;
  const auto count = static_cast<std::uint8_t>(triplets.size() / 3);
  std::vector<std::uint8_t> message{
      4, static_cast<std::uint8_t>(3 * count + 11), 0xB5, 0, 0x31, 'G', 'A', '9', '4',
      3, static_cast<std::uint8_t>(0x40 | count),   0xFF};
  message.insert(message.end(), triplets.begin(), triplets.end());
  message.insert(message.end(), {0xFF, 0x80});
  std::vector<std::uint8_t> unit{0, 0, 1, prefix_message, packet.data[slice + 4]};
  for (const std::uint8_t byte : message) {
    if (byte <= 3 && unit.back() == 0 && unit[unit.size() - 2] == 0)
      unit.push_back(3);  // Or it would be a start code.
    unit.push_back(byte);
  }

  const int old_size = packet.size;
  succeed(av_packet_make_writable(&packet), "add captions");
  succeed(av_grow_packet(&packet, static_cast<int>(unit.size())), "add captions");
  std::copy_backward(packet.data + slice, packet.data + old_size, packet.data + packet.size);
  std::ranges::copy(unit, packet.data + slice);
}

}  // namespace reelay
