#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace reelay {

class CaptionLog;

/// A frame's place in the stream of closed captions (ATSC A/53) that the frames carry a few letters at a
/// time. Filters may repeat or drop frames, so a writer takes all from the last frame that it saw up to this
/// one.
struct CaptionMark {
  std::shared_ptr<CaptionLog> log;  ///< Of the last several minutes. Null until there has been a caption.
  std::int64_t first = 0;           ///< The frame's own bytes, counted from the start of the stream.
  std::int64_t end = 0;

  /// Moves on to the next frame, which has these triplets of bytes.
  void advance(std::span<const std::uint8_t> triplets);
  /// Appends the bytes from `position` up to `end`, as far as the log still has them. From any thread.
  void read_from(std::int64_t position, std::vector<std::uint8_t>& into) const;
};

}  // namespace reelay
