#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// Seconds from one key frame of a streamed output to the next.
inline constexpr double key_frame_interval = 2;

/// The first frame in each of these is a key frame. They go by time, so all sizes of a ladder agree.
inline std::int64_t key_frame_slot(double seconds) {
  constexpr double rounding = 0.001;
  return static_cast<std::int64_t>(std::floor((seconds + rounding) / key_frame_interval));
}

using AvOutput = std::unique_ptr<AVFormatContext, decltype(&avformat_free_context)>;

/// A new container of the same format, with the same tags and streams. Nothing is opened.
AvOutput container_like(const AVFormatContext& model, const char* url);

inline bool is_video(const AVPacket& packet) { return packet.stream_index == 0; }
inline bool is_key_frame(const AVPacket& packet) {
  return is_video(packet) && (packet.flags & AV_PKT_FLAG_KEY) != 0;
}

/// Takes a `Muxer`'s packets where they are not one file: to a server, into segments, or a file each.
class Carrier {
 public:
  virtual ~Carrier() = default;

  /// `model` has the format, the tags and the streams, of which the first is the video. It is not kept.
  virtual void begin(const AVFormatContext& model) = 0;
  /// Packets come in about the order of their times, which are in the ticks of the model's streams.
  virtual void write(AvPacket packet) = 0;
  virtual void finish() = 0;
  /// From any thread: what is stuck, and all that follows, throws.
  virtual void interrupt() noexcept = 0;
};

}  // namespace reelay
