#include "pipeline/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"

namespace reelay {
namespace {

/// Seconds: far less than a tick, and more than converting between ticks loses.
constexpr double no_time = 1e-7;

/// The flags of interlacing may change from frame to frame.
bool is_same_stream(FrameFormat one, const FrameFormat& other) {
  one.fields = other.fields;
  return one == other;
}

/// The first or second half of a frame's time, which ends early if the next frame starts before.
FrameTime half_of(FrameTime time, int field, const ChainFrame* next) {
  if (next != nullptr) {
    const std::int64_t gap = std::llround((next->time.seconds() - time.seconds()) / time.tick.value());
    time.duration = time.duration > 0 ? std::min(time.duration, gap) : gap;
  }
  const std::int64_t half = std::max<std::int64_t>(time.duration, 1);
  if (time.tick.den > INT32_MAX / 2) return {time.start + field * half / 2, half / 2, time.tick};
  return {2 * time.start + field * half, half, {time.tick.num, 2 * time.tick.den}};
}

/// The beats of an even rate, numbered from an origin.
class Beats {
 public:
  Beats(Ratio rate, double origin) : rate_(rate), origin_(origin) {}

  double period() const { return 1 / rate_.value(); }

  std::int64_t last_by(double seconds) const {
    constexpr double farthest = 1e12;  // A damaged file's times must not overflow the count.
    return std::llround(
        std::floor(std::clamp((seconds + no_time - origin_) / period(), -farthest, farthest)));
  }

  /// The first beat to show a frame that starts then. It may come early by half a frame at the faster rate,
  /// so that jitter drops nothing, and a long pause between two frames is not cut short.
  std::int64_t first_for(double start, double gap) const {
    return last_by(start - std::min(gap, period()) / 2) + 1;
  }

  FrameTime time_of(std::int64_t beat) const {
    int scale = 1;
    while (rate_.num * scale < 10'000) scale *= 10;  // Fine enough for any origin.
    const int ticks = rate_.num * scale;
    const std::int64_t duration = std::int64_t{rate_.den} * scale;
    return {std::llround(origin_ * ticks) + beat * duration, duration, {1, ticks}};
  }

 private:
  Ratio rate_;
  double origin_;
};

ChainFrame::Ref made_of(const ChainFrame::Ref& parent, int segment, bool is_first) {
  return std::make_shared<ChainFrame>(ChainFrame{.segment = segment,
                                                 .time = parent->time,
                                                 .gap = parent->gap,
                                                 .starts_take = is_first && parent->starts_take,
                                                 .starts_run = is_first && parent->starts_run,
                                                 .parent = parent});
}

}  // namespace

void Timeline::push(Frame frame) {
  const double seconds = frame.time.seconds();
  const double gap = last_ ? seconds - last_->time.seconds() : 0;
  const bool again = frame.paused && gap == 0 && !sources_.empty() && sources_.back()->number == pushed_ - 1;
  const bool was_flushing = is_flushing();
  ChainFrame source{.time = frame.time,
                    .gap = gap,
                    .made = true,
                    .shown = frame.time.span(),
                    .arrived_pinned = frame.memory == Memory::pinned};
  if (again) {
    const ChainFrame& earlier = *sources_.back();
    source.gap = earlier.gap;
    source.starts_take = earlier.starts_take;
    source.starts_run = earlier.starts_run || !is_same_stream(frame.format, last_->format);
    sources_.pop_back();
    --pushed_;
    if (delivered_.take == take_) delivered_.seconds = std::min(delivered_.seconds, seconds - 10 * no_time);
    delivered_.number = std::min(delivered_.number, pushed_ - 1);
  } else {
    const bool near = gap > 0 && gap <= std::max(2.5 * last_->time.length(), 0.15);
    source.starts_take = gap <= 0 || frame.sought || ended_ || (last_->paused && !near);
    source.starts_run = source.starts_take || !near || !is_same_stream(frame.format, last_->format);
    if (source.starts_take) ++take_;
    // Only now is it known how long the frame before stays on a screen.
    if (!source.starts_take && !sources_.empty() && sources_.back()->number == pushed_ - 1)
      sources_.back()->shown.to = seconds;
  }
  source.number = pushed_++;
  source.take = take_;
  last_ = {.format = frame.format, .time = frame.time, .paused = frame.paused};
  ended_ = cut_ = false;
  source.pixels = std::move(frame);
  sources_.push_back(std::make_shared<ChainFrame>(std::move(source)));
  // What was made for lack of later frames must not become the past of others.
  if (again || was_flushing) restart();
}

const FrameFormat* Timeline::coming_format() const {
  const auto coming =
      std::ranges::find_if(sources_, [&](const Ref& source) { return source->number > delivered_.number; });
  return coming == sources_.end() ? nullptr : &(*coming)->pixels.format;
}

void Timeline::follow(const Plan& plan) {
  rings_.clear();
  sources_kept_ = plan.has_history() ? 2 : 0;
  for (int index = 0; index < std::ssize(plan.segments); ++index) {
    const Segment& segment = plan.segments[index];
    if (segment.picture) continue;
    rings_.push_back({index, segment});
    sources_kept_ += segment.before + frames_awaited(segment);
  }
  planned_format_ = plan.input.format;
  span_ = plan.input.span;
  restart();
}

void Timeline::restart() {
  for (Ring& ring : rings_) ring = {ring.index, ring.segment};
  sources_read_ = 0;
  current_.reset();
  restarted_ = true;
}

void Timeline::forget_old_sources() {
  // Where frames are dropped, a ring may hold on to one that is far older.
  for (std::size_t i = 0; i + sources_kept_ < sources_read_;) {
    if (sources_[i].use_count() > 1) {
      ++i;
    } else {
      sources_.erase(sources_.begin() + static_cast<std::ptrdiff_t>(i));
      --sources_read_;
    }
  }
}

bool Timeline::is_wanted(const ChainFrame& frame) const {
  const ChainFrame& source = frame.source();
  if (source.take < delivered_.take) return false;
  if (source.take == delivered_.take && frame.time.seconds() <= delivered_.seconds + no_time) return false;
  if (!is_passed_over(source)) return true;
  // An even rate must not miss a beat because the frames' flags have changed.
  return is_same_stream(source.pixels.format, planned_format_) &&
         std::ranges::any_of(rings_, [](const Ring& ring) { return ring.segment.cadence == Cadence::even; });
}

const ChainFrame::Ref& Timeline::current() {
  REELAY_ASSERT(!rings_.empty());
  while (!current_) {
    Ref frame = pull(static_cast<int>(rings_.size()) - 1);
    if (!frame) break;
    if (is_wanted(*frame)) current_ = std::move(frame);
  }
  forget_old_sources();
  return current_;
}

void Timeline::advance() {
  delivered_ = {current_->source().take, current_->time.seconds(), current_->source().number};
  current_.reset();
  forget_old_sources();
}

ChainFrame::Ref Timeline::pull_source() {
  if (sources_read_ == sources_.size()) return nullptr;
  const Ref& source = sources_[sources_read_];
  if (sources_read_ > 0 && sources_[sources_read_ - 1]->number + 1 != source->number)
    source->starts_run = true;
  ++sources_read_;
  return source;
}

ChainFrame::Ref Timeline::pull(int ring_index) {
  Ring& ring = rings_[ring_index];
  while (true) {
    const std::size_t needed = ring.cursor + 1 + frames_awaited(ring.segment);
    while (ring.frames.size() < needed) {
      Ref frame = ring_index == 0 ? pull_source() : pull(ring_index - 1);
      if (!frame) break;
      ring.frames.push_back(std::move(frame));
    }
    if (ring.cursor == ring.frames.size() || (ring.frames.size() < needed && !is_flushing())) return nullptr;
    const Cadence cadence = ring.segment.cadence;
    Ref frame = cadence == Cadence::even ? next_on_beat(ring) : next_in_step(ring);
    ++ring.made;
    if (!frame || cadence == Cadence::same || (cadence == Cadence::fields && ring.made == 2)) {
      ring.made = 0;
      for (++ring.cursor; std::cmp_greater(ring.cursor, ring.segment.before); --ring.cursor)
        ring.frames.pop_front();
    }
    if (frame) return frame;
  }
}

void Timeline::add_neighbours(const Ring& ring, ChainFrame& frame, int field) {
  const auto own = static_cast<int>(ring.cursor);
  int first = own;
  while (first > 0 && !ring.frames[first]->starts_run) --first;
  int last = own;
  while (last + 1 < std::ssize(ring.frames) && !ring.frames[last + 1]->starts_run) ++last;
  frame.position = {field, own - first, last - own};
  for (int away = -ring.segment.before; away <= ring.segment.after; ++away)
    frame.reads.push_back(ring.frames[std::clamp(own + away, first, last)]);
}

ChainFrame::Ref Timeline::next_in_step(Ring& ring) {
  const auto field = static_cast<int>(ring.made);
  Ref frame = made_of(ring.frames[ring.cursor], ring.index, field == 0);
  add_neighbours(ring, *frame, field);
  if (ring.segment.cadence == Cadence::fields) {
    frame->time =
        half_of(frame->time, field, frame->position.after > 0 ? ring.frames[ring.cursor + 1].get() : nullptr);
    frame->gap = frame->time.length();
  }
  return frame;
}

/// Null when the frame at the cursor has had all its beats, which may be none.
ChainFrame::Ref Timeline::next_on_beat(Ring& ring) const {
  const Beats beats(ring.segment.rate, span_.from);
  const Ref& own = ring.frames[ring.cursor];
  const ChainFrame* next =
      ring.cursor + 1 < ring.frames.size() ? ring.frames[ring.cursor + 1].get() : nullptr;
  const double start = own->time.seconds();
  const std::int64_t first = own->starts_take ? beats.last_by(start) : beats.first_for(start, own->gap);
  double length = own->time.length() > 0 ? own->time.length() : std::max(own->gap, 0.0);
  if (next == nullptr && cut_) length = std::max(span_.to - start, 0.0);
  std::int64_t end = next != nullptr && !next->starts_take ? beats.first_for(next->time.seconds(), next->gap)
                                                           : beats.first_for(start + length, length);
  if (own->starts_take) end = std::max(end, first + 1);
  // A paused frame is shown once, beat or not.
  const bool paused = next == nullptr && last_->paused;
  if (paused ? ring.made > 0 : first + ring.made >= end) return nullptr;

  Ref frame = made_of(own, ring.index, ring.made == 0);
  if (!paused) frame->time = beats.time_of(first + ring.made);
  // At a slow rate, the last frame would make the video visibly longer.
  if (const TimeSpan beat = frame->time.span(); span_.holds(beat.from) && beat.to - span_.to > 0.25)
    frame->time.duration = std::llround((span_.to - beat.from) / frame->time.tick.value());
  frame->gap = beats.period();
  const FrameFormat& format = own->source().pixels.format;
  frame->starts_run = frame->starts_take || !ring.last_format || !is_same_stream(format, *ring.last_format);
  ring.last_format = format;
  add_neighbours(ring, *frame, 0);
  return frame;
}

}  // namespace reelay
