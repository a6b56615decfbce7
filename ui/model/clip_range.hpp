#pragma once

#include <optional>

#include "pipeline/frame.hpp"
#include "pipeline/media/request/reader_options.hpp"

namespace reelay::ui {

/// The part of a file between the in and out points, in seconds. It holds the frames at both.
struct ClipRange {
  /// Each drops the other point if that now lies on the wrong side.
  void begin_at(const FrameTime& frame);
  void end_at(const FrameTime& frame, Ratio frame_rate);

  bool is_set() const { return in || out; }
  TimeSpan within(TimeSpan whole) const { return {in.value_or(whole.from), out.value_or(whole.to)}; }
  /// The options, reading only this part.
  ReaderOptions applied_to(ReaderOptions options) const;

  std::optional<double> in;
  std::optional<double> out;  ///< Where the last frame ends.
};

}  // namespace reelay::ui
