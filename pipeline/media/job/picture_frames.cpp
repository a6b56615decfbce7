#include "pipeline/media/job/picture_frames.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "pipeline/media/libav/frame_notes.hpp"
#include "pipeline/one_frame.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay {

PictureFrames::PictureFrames(const InputName& name, const std::shared_ptr<Backend>& backend, Notify notify,
                             const std::stop_token& stop)
    : label_(name.label()),
      notify_(std::move(notify)),
      opened_(open_source(name, {.decoder = DecoderChoice::software, .network = {.reconnect = INFINITY}},
                          backend, notify_, stop)),
      live_(opened_.facts.is_live),
      seekable_(opened_.facts.seekable || name.is(InputName::Kind::demo)) {
  while (read_early_.size() < (live_ ? 1U : 2U)) {
    std::optional<Frame> frame = opened_.source->read(stop);
    if (!frame) break;
    read_early_.push_back(std::move(*frame));
  }
  if (stop.stop_requested() || read_early_.empty())
    throw Error(Fault::runtime, "stopped while opening " + label_);
  still_ = !live_ && read_early_.size() == 1;
  if (still_) tell_of_the_end();
  if (notes_of(read_early_.front()).side_data.contains(AV_FRAME_DATA_ICC_PROFILE))
    notify_(fmt::format("the colour profile of the picture {} is not applied", label_));
  format_ = read_early_.front().format;
  format_.fields = FieldOrder::progressive;
  origin_ = read_early_.front().time.seconds();
}

std::optional<Frame> PictureFrames::read(const std::stop_token& stop) {
  if (goal_) go_to(*std::exchange(goal_, std::nullopt), stop);
  std::optional<Frame> frame = read_stored(stop);
  if (!frame && !still_ && !stop.stop_requested()) {
    if (!length_) tell_of_the_end();
    length_ = length_.value_or(last_end_ - origin_);
    if (live_ || !seekable_) return std::nullopt;
    ++laps_;
    opened_.source->seek(origin_);
    frame = read_stored(stop);
  }
  if (!frame) return std::nullopt;
  constexpr Ratio tick{1, 1'000'000};
  const double seconds = frame->time.seconds() - origin_ + laps_ * length_.value_or(0);
  frame->time = {std::llround(seconds * tick.den), std::llround(frame->time.length() * tick.den), tick};
  return in_first_format(std::move(*frame));
}

std::optional<Frame> PictureFrames::read_stored(const std::stop_token& stop) {
  std::optional<Frame> frame;
  if (read_early_.empty()) {
    frame = opened_.source->read(stop);
  } else {
    frame = std::move(read_early_.front());
    read_early_.pop_front();
  }
  if (frame)
    last_end_ = frame->time.seconds() +
                (frame->time.duration > 0 ? frame->time.length() : 1 / opened_.facts.frame_rate.value());
  return frame;
}

void PictureFrames::go_to(double seconds, const std::stop_token& stop) {
  read_early_.clear();
  // Near or beyond the end that the header claims, the true one decides.
  const double claimed_end = opened_.source->span().to;
  if (!length_ && (std::isinf(claimed_end) || origin_ + seconds > claimed_end - 1)) {
    constexpr double past_any_end = 1e9;
    opened_.source->seek(past_any_end);
    while (read_stored(stop)) continue;
    if (stop.stop_requested()) return;
    tell_of_the_end();
    length_ = last_end_ - origin_;
  }
  laps_ = length_ ? std::floor(seconds / *length_) : 0;
  opened_.source->seek(origin_ + seconds - laps_ * length_.value_or(0));
}

void PictureFrames::tell_of_the_end() {
  if (const Damage damage = opened_.damage(); damage.any())
    notify_(fmt::format("the picture {} is damaged: {}", label_, to_string(damage)));
  if (live_) notify_(fmt::format("the picture {} has ended, and its last frame stays", label_));
}

Frame PictureFrames::in_first_format(Frame frame) {
  frame.format.fields = format_.fields;
  if (frame.format == format_) return frame;
  // As stored, since the plan turns it upright.
  frame.format.orientation = {};
  if (!fitting_ || fitting_->input.format != frame.format) {
    FrameFormat target = format_;
    target.orientation = {};
    fitting_ = make_plan({}, frame.format, {{.choose_format = [&](const ChainOutput&) { return target; }}});
  }
  if (!cpu_) cpu_ = make_cpu_backend(1);
  frame = filter_one_frame(*cpu_, fitting_, frame);
  frame.format = format_;
  return frame;
}

}  // namespace reelay
