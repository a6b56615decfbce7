#include "pipeline/media/read/frame_clock.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace reelay {
namespace {

/// Beyond this many frames without a later time, the clock has stopped, and frames go at the nominal rate.
constexpr std::size_t most_untimed = 8;
/// In frame periods.
constexpr double shortest_leap = 25;

/// Holds the source's times and the frame period exactly if it can, and has room between two frames.
Ratio fine_tick(Ratio source_tick, Ratio frame_rate) {
  constexpr std::int64_t finest = 240'000;
  std::int64_t per_second = std::lcm<std::int64_t>(source_tick.den, frame_rate.num);
  if (per_second > finest) per_second = source_tick.den;
  while (per_second < 1000) per_second *= 10;
  return {1, static_cast<int>(per_second)};
}

}  // namespace

FrameClock::FrameClock(Ratio source_tick, Ratio frame_rate)
    : source_tick_(source_tick),
      tick_(fine_tick(source_tick, frame_rate)),
      period_(std::max(1.0, static_cast<double>(tick_.den) * frame_rate.den / frame_rate.num)) {}

void FrameClock::push(Frame frame, std::optional<std::int64_t> start, std::int64_t duration, double delay) {
  const std::int64_t scale = std::int64_t{source_tick_.num} * (tick_.den / source_tick_.den);
  const std::int64_t period = std::llround(period_);
  const bool nominal = duration <= 0 || duration > INT32_MAX || std::abs(duration * scale - period) < scale;
  frame.time = {start ? on_grid(*start * scale + std::llround(delay * tick_.den)) : 0,
                nominal ? period : duration * scale, tick_};
  const std::int64_t time = frame.time.start;
  if (!last_) return release(std::move(frame), time);

  if (leap_ && start && time > *last_ && time < leap_->time.start) {
    untimed_.push_back(*std::exchange(leap_, std::nullopt));
  }
  release_leap();
  if (!start || time <= *last_) {
    untimed_.push_back(std::move(frame));
    if (!start || untimed_.size() > most_untimed) release_oldest(on_grid(*last_ + period));
    return;
  }
  const std::int64_t step = std::clamp<std::int64_t>((time - *last_) / (std::ssize(untimed_) + 1), 1, period);
  while (!untimed_.empty()) release_oldest(*last_ + step);
  if (static_cast<double>(time - *last_) > shortest_leap * period_) {
    leap_ = std::move(frame);
  } else {
    release(std::move(frame), std::max(time, *last_ + 1));
  }
}

/// Undoes the rounding of containers that count milliseconds, so that 30000/1001 stays a constant rate.
std::int64_t FrameClock::on_grid(std::int64_t start) const {
  constexpr int coarsest_rounding = 500;  // Ticks a second. Longer ticks count frames.
  if (!first_ || source_tick_.num != 1 || source_tick_.den < coarsest_rounding) return start;
  const double frames = std::round(static_cast<double>(start - *first_) / period_);
  const std::int64_t exact = *first_ + std::llround(frames * period_);
  return 2 * std::abs(exact - start) <= tick_.den / source_tick_.den ? exact : start;
}

void FrameClock::release(Frame frame, std::int64_t start) {
  if (!first_) first_ = start;
  last_ = frame.time.start = start;
  ready_.push_back(std::move(frame));
}

void FrameClock::release_oldest(std::int64_t start) {
  release(std::move(untimed_.front()), std::max(start, *last_ + 1));
  untimed_.pop_front();
}

void FrameClock::release_leap() {
  if (!leap_) return;
  const std::int64_t start = leap_->time.start;
  release(*std::exchange(leap_, std::nullopt), start);
}

void FrameClock::finish() {
  release_leap();
  while (!untimed_.empty()) release_oldest(*last_ + std::llround(period_));
}

std::optional<Frame> FrameClock::pop() {
  if (ready_.empty()) return std::nullopt;
  Frame frame = std::move(ready_.front());
  ready_.pop_front();
  return frame;
}

void FrameClock::restart() {
  last_.reset();
  leap_.reset();
  untimed_.clear();
  ready_.clear();
}

}  // namespace reelay
