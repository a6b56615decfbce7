#include "pipeline/media/read/y4m_packets.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>
#include <string_view>

#include "pipeline/media/libav/pooled_buffers.hpp"

namespace reelay {
namespace {

constexpr std::string_view y4m_marker = "FRAME";

int y4m_picture_bytes(const AVCodecParameters& video) {
  return succeed(
      av_image_get_buffer_size(static_cast<AVPixelFormat>(video.format), video.width, video.height, 1),
      "size a picture");
}

}  // namespace

Y4mPackets::Y4mPackets(const AVFormatContext& input, FramePool& pool)
    : io_(input.pb),
      pool_(pool),
      picture_bytes_(y4m_picture_bytes(*input.streams[0]->codecpar)),
      first_position_(avio_tell(io_)) {}

/// Whatever stands before the marker is damage, and whatever follows it on its line is optional.
bool Y4mPackets::find_marker() {
  std::size_t taken = 0;
  for (std::size_t matched = 0; matched < y4m_marker.size(); ++taken) {
    const int letter = avio_r8(io_);
    if (avio_feof(io_) != 0) {
      was_cut_ = taken > 1 || matched > 0;  // One stray byte is a final newline.
      return false;
    }
    matched = letter == y4m_marker[matched] ? matched + 1 : letter == y4m_marker[0] ? 1 : 0;
  }
  if (taken > y4m_marker.size()) ++bad_markers_;
  while (avio_r8(io_) != '\n' && avio_feof(io_) == 0) {
  }
  return true;
}

int Y4mPackets::read(AVPacket& packet) {
  if (!find_marker()) return AVERROR_EOF;
  AvBuffer buffer = take_pooled_buffer(pool_, picture_bytes_ + AV_INPUT_BUFFER_PADDING_SIZE);
  was_cut_ = avio_read(io_, buffer->data, picture_bytes_) != picture_bytes_;
  if (was_cut_) return AVERROR_EOF;
  packet.data = buffer->data;
  packet.size = picture_bytes_;
  packet.buf = buffer.release();
  packet.pts = packet.dts = next_frame_++;
  packet.duration = 1;
  packet.flags = AV_PKT_FLAG_KEY;
  return 0;
}

bool Y4mPackets::seek(std::int64_t frame) {
  const std::int64_t frame_bytes = std::ssize(y4m_marker) + 1 + picture_bytes_;
  const std::int64_t frames = (avio_size(io_) - first_position_) / frame_bytes;
  next_frame_ = std::max<std::int64_t>(std::min(frame, frames - 1), 0);
  const std::int64_t position = first_position_ + next_frame_ * frame_bytes;
  if (avio_seek(io_, position, SEEK_SET) < 0) return false;
  const bool at_marker = std::ranges::all_of(y4m_marker, [&](char letter) { return avio_r8(io_) == letter; });
  return at_marker && avio_r8(io_) == '\n' && avio_seek(io_, position, SEEK_SET) >= 0;
}

}  // namespace reelay
