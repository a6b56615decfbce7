#pragma once

#include <string>

#include "filters/core/picture/geometry.hpp"

namespace reelay {

/// What can be written on an input's frames to tell which they are.
struct Slate {
  std::string name;
  Ratio rate{25, 1};
  double start = 0;  ///< Seconds on the frames' clock, of the whole input's first frame.
  int timecode = 0;  ///< Of that frame, as a count of frames.
  bool drops_numbers = false;

  /// `01:02:03:04`, with `;` before the frames where numbers are dropped.
  std::string timecode_at(double seconds) const;
  /// From 0, and where frames come at that rate.
  std::int64_t frame_at(double seconds, Ratio frame_rate) const;

  bool operator==(const Slate&) const = default;
};

}  // namespace reelay
