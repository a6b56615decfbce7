#pragma once

#include <functional>
#include <memory>

#include "pipeline/frame.hpp"
#include "pipeline/media/tracks/packet_queue.hpp"

namespace reelay {

/// Finds one palette for a whole clip and dithers the clip to it, with FFmpeg's `palettegen` and
/// `paletteuse`. The frames wait in a temporary file meanwhile, so memory does not follow the clip's length.
class ClipPalette {
 public:
  /// What the frames must have, with or without alpha.
  static constexpr Packing packing = Packing::bgra;

  explicit ClipPalette(Size size);
  ~ClipPalette();
  ClipPalette(const ClipPalette&) = delete;
  ClipPalette& operator=(const ClipPalette&) = delete;

  /// `time` rises, in any unit.
  void add(const Frame& frame, std::int64_t time);
  /// Gives all frames with the palette, in order and with their times.
  void finish(const std::function<void(const AVFrame&)>& take);

 private:
  class Graph;

  AvFrame as_picture(const AVPacket& pixels) const;

  const Size size_;
  std::unique_ptr<Graph> survey_;
  PacketQueue waiting_{"the frames that wait for their palette"};
};

}  // namespace reelay
