#pragma once

#include <cstdint>
#include <map>
#include <stop_token>
#include <vector>

#include "pipeline/media/read/reader.hpp"

namespace reelay {

/// Every frame that a `MediaReader` gives of a file, and where decoding can begin for each.
struct FrameTable {
  static constexpr std::int64_t no_frame = -1;

  /// Of the video, as the `PacketRouter` gives it when it reads from the start.
  struct Packet {
    std::int64_t position = -1;
    std::int64_t pts = 0;
    std::int64_t dts = 0;
    int size = 0;
    int flags = 0;
    std::int64_t frame = no_frame;
  };

  /// Of that frame, if the frames were decoded, and else of the first.
  const FrameFormat& format_at(std::int64_t frame) const {
    return std::prev(formats.upper_bound(frame))->second;
  }

  std::vector<FrameTime> times;                 ///< For each frame.
  std::map<std::int64_t, FrameFormat> formats;  ///< From each of those frames on.
  std::vector<Packet> packets;                  ///< In the file's order. Empty if the source has none.
  std::vector<std::int64_t> packet_of_frame;
  std::vector<std::int64_t>
      key_frames;  ///< Rising. From each on, frames need no earlier packet than its own.
  /// If not, each packet was taken for one frame, which only decoding can disprove.
  bool decoded = false;
  Damage damage;
};

/// Reads all of a seekable file. It is decoded too if `by_decoding`, or if its packets leave any doubt about
/// its frames. `facts` are those of a reader with the same options, which name no start or duration.
/// Throws a runtime error after a stop.
FrameTable list_frames(const InputName& input, const ReaderOptions& options,
                       const std::shared_ptr<Backend>& backend, const InputFacts& facts, bool by_decoding,
                       const std::stop_token& stop);

}  // namespace reelay
