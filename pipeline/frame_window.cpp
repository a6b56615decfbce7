#include "pipeline/frame_window.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace reelay {
namespace {

bool follows(const Frame& earlier, const Frame& later) {
  FrameFormat format = later.format;
  format.fields = earlier.format.fields;
  const double step = later.time.seconds() - earlier.time.seconds();
  const double period = static_cast<double>(earlier.time.duration) * earlier.time.tick.value();
  return format == earlier.format && step > 0 && step <= std::max(2.5 * period, 0.15);
}

int frames_before(const Plan& plan) { return (1 - std::ranges::min(plan.input_fields)) / 2; }
int frames_after(const Plan& plan) {
  return (std::ranges::max(plan.input_fields) + plan.frames_per_input - 1) / 2;
}

/// The first or second half of a frame's time, which ends early if the next frame starts before.
FrameTime half_of(FrameTime time, int field, const Frame* next) {
  if (next != nullptr) {
    const std::int64_t gap = std::llround((next->time.seconds() - time.seconds()) / time.tick.value());
    time.duration = time.duration > 0 ? std::min(time.duration, gap) : gap;
  }
  const std::int64_t half = std::max<std::int64_t>(time.duration, 1);
  if (time.tick.den > INT32_MAX / 2) return {time.start + field * half / 2, half / 2, time.tick};
  return {2 * time.start + field * half, half, {time.tick.num, 2 * time.tick.den}};
}

}  // namespace

Frame resident(const Frame& frame, Backend& backend) {
  return backend.cuda_device() && frame.memory != Memory::device ? backend.copy(frame, backend.device_pool())
                                                                 : frame;
}

void FrameWindow::push(Frame frame) {
  // A paused picture that comes again for an edit takes its own place, and so keeps its past.
  if (frame.paused && !entries_.empty() && entries_.back().frame.time.seconds() == frame.time.seconds()) {
    entries_.pop_back();
    next_ = std::min(next_, entries_.size());
  }
  const bool starts_run = entries_.empty() || !follows(entries_.back().frame, frame);
  entries_.push_back({std::move(frame), starts_run});
}

std::size_t FrameWindow::run_begin() const {
  std::size_t begin = next_;
  while (begin > 0 && !entries_[begin].starts_run) --begin;
  return begin;
}

std::size_t FrameWindow::run_end() const {
  std::size_t end = next_ + 1;
  while (end < entries_.size() && !entries_[end].starts_run) ++end;
  return end;
}

bool FrameWindow::can_take(const Plan& plan) const {
  const std::size_t end = run_end();
  return end > next_ + frames_after(plan) || end < entries_.size() || ended_ || entries_.back().frame.paused;
}

Neighbour FrameWindow::at_field(int field, const Plan& plan, Backend& backend) {
  const auto first = static_cast<int>(run_begin());
  const int last = static_cast<int>(run_end()) - 1;
  const int index = std::clamp(static_cast<int>(next_) + (field >> 1), first, last);
  Frame& frame = entries_[index].frame;
  if (plan.input_fields.size() > 1) frame = resident(frame, backend);
  Neighbour result{frame, {field & 1, index - first, last - index}};
  if (plan.frames_per_input == 2)
    result.frame.time = half_of(frame.time, field & 1, index < last ? &entries_[index + 1].frame : nullptr);
  return result;
}

Work FrameWindow::take(const Plan& plan, Backend& backend) {
  Neighbour own = at_field(field_, plan, backend);
  Work work{.input = std::move(own.frame), .position = own.position};
  for (const int field : std::span(plan.input_fields).subspan(1))
    work.neighbours.push_back(at_field(field_ + field, plan, backend));

  field_ = (field_ + 1) % plan.frames_per_input;
  if (field_ == 0) ++next_;
  const std::size_t kept = plan.input_fields.size() > 1 ? frames_before(plan) + 1 : 0;
  for (; next_ > kept; --next_) entries_.pop_front();
  return work;
}

}  // namespace reelay
