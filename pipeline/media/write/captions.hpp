#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pipeline/media/libav/caption_log.hpp"
#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// Gives out a source's closed captions once each and in order, whichever of its frames arrive, and how
/// often.
class CaptionQueue {
 public:
  /// Takes in what has come up to the frame with this mark.
  void collect(const CaptionMark& mark);
  /// As many triplets as one frame holds.
  std::vector<std::uint8_t> take_for_frame();
  /// Whether more than padding waits.
  bool has_waiting_text() const;

 private:
  std::shared_ptr<CaptionLog> log_;
  std::int64_t position_ = 0;
  bool has_begun_ = false;
  std::vector<std::uint8_t> waiting_;
};

/// Puts a frame's captions before its first slice. The packet has start codes.
void add_captions_to_hevc(AVPacket& packet, std::span<const std::uint8_t> triplets);

}  // namespace reelay
