#include "pipeline/media/job/demo_source.hpp"

#include <cmath>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {
namespace {

std::int64_t first_demo_frame_from(double seconds) {
  constexpr double rounding = 0.015;  // Of a frame: half a millisecond.
  return to_ticks(std::ceil(seconds * DemoPicture::frames_per_second - rounding), {1, 1});
}

}  // namespace

DemoSource::DemoSource(const ReaderOptions& options, double usual_seconds, FramePool& pool)
    : pool_(pool),
      first_(first_demo_frame_from(options.start)),
      end_(first_demo_frame_from(options.start + options.duration.value_or(usual_seconds))),
      endless_(std::isinf(options.duration.value_or(usual_seconds))) {}

InputFacts DemoSource::facts() const {
  return {.format = picture_.format(),
          .duration = to_seconds(end_, {1, DemoPicture::frames_per_second}),
          .frame_rate = {DemoPicture::frames_per_second, 1},
          .frames = end_ - first_,
          .container = demo_name,
          .codec = demo_name,
          .decoder = "software",
          .seekable = true};
}

TimeSpan DemoSource::span() const {
  constexpr AVRational period{1, DemoPicture::frames_per_second};
  return {to_seconds(first_, period), endless_ ? INFINITY : to_seconds(end_, period)};
}

void DemoSource::seek(double seconds) {
  const std::int64_t shown = to_ticks(std::floor(seconds * DemoPicture::frames_per_second), {1, 1});
  next_ = std::max(first_, std::min(shown, end_ - 1));
}

std::optional<Frame> DemoSource::read(const std::stop_token& /*stop*/) {
  if (next_ >= end_) return std::nullopt;
  return picture_.draw(next_++, pool_);
}

}  // namespace reelay
