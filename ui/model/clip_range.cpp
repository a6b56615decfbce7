#include "ui/model/clip_range.hpp"

#include <cmath>

namespace reelay::ui {
namespace {

/// Down, which keeps a frame that begins at that time on its side, and the command line short.
double in_milliseconds(double seconds) { return std::floor(seconds * 1000 + 1e-3) / 1000; }

}  // namespace

void ClipRange::begin_at(const FrameTime& frame) {
  in = in_milliseconds(frame.seconds());
  if (out && *out <= *in + frame.length() / 2) out.reset();
}

void ClipRange::end_at(const FrameTime& frame, Ratio frame_rate) {
  out = in_milliseconds(frame.seconds() + (frame.duration > 0 ? frame.length() : 1 / frame_rate.value()));
  if (in && *in > frame.seconds() + TimeSpan::slack) in.reset();
}

ReaderOptions ClipRange::applied_to(ReaderOptions options) const {
  if (!is_set()) return options;
  const TimeSpan part = within({options.start, options.start + options.duration.value_or(INFINITY)});
  options.start = part.from;
  if (std::isfinite(part.to)) options.duration = in_milliseconds(part.to - part.from);
  return options;
}

}  // namespace reelay::ui
