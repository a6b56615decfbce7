#include "ui/player/transport.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/thread_name.hpp"

namespace reelay::ui {
namespace {

constexpr std::size_t frames_ahead = 4;
constexpr std::size_t frames_remembered = 3;
/// Seconds: less than a frame lasts, and more than a reader's seek rounds away.
constexpr double an_instant = 1e-3;

}  // namespace

Transport::Transport(std::unique_ptr<Feed> feed, bool paused, Messages& messages)
    : messages_(messages),
      feed_(std::move(feed)),
      opened_(feed_->facts()),
      span_(feed_->span()),
      live_(feed_->overflow() == Overflow::drop_oldest),
      paused_(paused) {
  try {
    if (feed_->sound()) speaker_ = std::make_unique<Speaker>(feed_->sound());
  } catch (const Error& error) {
    messages_.say(std::string("playing without sound: ") + error.what());
  }
  decoder_ = std::jthread([this](const std::stop_token& stop) { decode_ahead(stop); });
}

void Transport::decode_ahead(const std::stop_token& stop) {
  name_this_thread("reelay decode");
  const auto has_work = [&] {
    return seek_request_ || (!drained_ && (live_ || ahead_.size() < frames_ahead));
  };
  std::unique_lock lock(mutex_);
  for (bool first = true; changed_.wait(lock, stop, has_work) && !stop.stop_requested(); first = false) {
    const std::optional<double> goal = std::exchange(seek_request_, std::nullopt);
    lock.unlock();
    std::optional<Frame> frame;
    try {
      if (goal) feed_->seek(*goal);
      frame = feed_->read(stop);
    } catch (const std::exception& error) {
      if (!stop.stop_requested()) messages_.complain(error.what());
    }
    lock.lock();
    keep(std::move(frame), first || goal);
  }
}

void Transport::keep(std::optional<Frame> frame, bool sought) {
  // What an outdated seek found is still shown, so that the picture moves while the seek bar is dragged.
  if (seek_request_ && !(sought && frame)) return;
  if (frame) {
    if (!beginning_) beginning_ = frame->time.seconds();
    if (live_ && !ahead_.empty()) {
      sought = sought || ahead_.front().sought;
      if (!paused_) ++drops_.pipeline;
      ahead_.clear();
    }
    ahead_.push_back({std::move(*frame), sought, Clock::now()});
  } else {
    drained_ = true;
    seek_goal_.reset();
  }
  announce();
}

std::optional<Frame> Transport::read(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    std::optional<Clock::time_point> again;
    if (std::optional<Frame> frame = next_frame(Clock::now(), again)) return frame;
    const auto changed = [this, seen = changes_] { return changes_ != seen; };
    if (again) {
      changed_.wait_until(lock, stop, *again, changed);
    } else {
      changed_.wait(lock, stop, changed);
    }
  }
  return std::nullopt;
}

std::optional<Frame> Transport::next_frame(Clock::time_point now, std::optional<Clock::time_point>& again) {
  if (steps_ < 0 && !seek_goal_ && !recent_.empty()) {
    ++steps_;
    begin_seek(recent_.back().time.seconds() - an_instant);
  }
  if (!ahead_.empty() && (ahead_.front().sought || steps_ > 0 || (live_ && !paused_))) {
    if (!ahead_.front().sought && steps_ > 0) --steps_;
    if (!seek_request_) seek_goal_.reset();
    halt();
    if (running()) clock_.due(ahead_.front().frame.time.seconds(), now);
    keep_sound_in_step(now);
    return take_front();
  }
  if (running()) {
    if (std::optional<Frame> frame = paced_frame(now, again)) return frame;
  }
  if (ahead_.empty() && drained_) {
    steps_ = std::min(steps_, 0);
    if (running()) reach_end(now, again);
  }
  const bool new_one_soon = !paused_ && again && *again - now < std::chrono::milliseconds(100);
  if (new_one_soon || recent_.empty()) return std::nullopt;
  const bool held_back = paused_ && filters_look_ahead_ && !recent_.back().paused;
  if (!std::exchange(repeat_, false) && !held_back) return std::nullopt;
  recent_.back().paused = true;
  return recent_.back();
}

std::optional<Frame> Transport::paced_frame(Clock::time_point now, std::optional<Clock::time_point>& again) {
  for (; !ahead_.empty(); ahead_.pop_front(), announce()) {
    Decoded& next = ahead_.front();
    if (!next.due) next.due = clock_.due(next.frame.time.seconds(), now);
    if (now < *next.due) {
      again = next.due;
      return std::nullopt;
    }
    // With nothing decoded behind it, a late frame is still the best there is.
    if (ahead_.size() == 1 || clock_.judge(*next.due, now) == PlaybackClock::Verdict::show) {
      keep_sound_in_step(now);
      return take_front();
    }
    ++(next.ready > *next.due ? drops_.decoder : drops_.pipeline);
  }
  return std::nullopt;
}

void Transport::reach_end(Clock::time_point now, std::optional<Clock::time_point>& again) {
  const double last = recent_.empty() ? 0 : recent_.back().time.seconds();
  const double end = last + 1 / std::max(opened_.frame_rate.value(), 1.0);
  if (const double left = end - clock_.position(now).value_or(end); left > an_instant) {
    again = now + from_seconds(left);
  } else if (loop_ && opened_.seekable && last > beginning_.value_or(last)) {
    begin_seek(*beginning_);
  } else {
    halt();
    paused_ = ended_ = true;
  }
}

Frame Transport::take_front() {
  Frame frame = std::move(ahead_.front().frame);
  ahead_.pop_front();
  frame.paused = (live_ ? paused_ : !running()) || seek_request_.has_value();
  if (!recent_.empty() && recent_.back().format != frame.format) recent_.clear();
  if (recent_.size() == frames_remembered) recent_.pop_front();
  recent_.push_back(frame);
  repeat_ = false;
  announce();
  return frame;
}

void Transport::keep_sound_in_step(Clock::time_point now) {
  constexpr double out_of_step = 0.08;
  const std::optional<double> position = clock_.position(now);
  if (!speaker_ || !position) return;
  if (speaker_->playing() && std::abs(speaker_->heard() - *position) < out_of_step) {
    clock_.follow(speaker_->heard(), now);
  } else {
    speaker_->play_from(*position);
  }
}

/// Stops the clock and the sound. The next frame that is played starts both.
void Transport::halt() {
  clock_.reset();
  if (speaker_) speaker_->pause();
  if (!ahead_.empty()) ahead_.front().due.reset();
}

void Transport::announce() {
  ++changes_;
  changed_.notify_all();
}

void Transport::begin_seek(double seconds) {
  if (!opened_.seekable) return;
  seek_request_ = seek_goal_ = std::max(seconds, 0.0);
  drained_ = ended_ = false;
  ahead_.clear();
  halt();
  announce();
}

void Transport::start_clock() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(started_, true) || paused_ || recent_.empty()) return;
  const Clock::time_point now = Clock::now();
  clock_.due(recent_.back().time.seconds(), now);
  keep_sound_in_step(now);
  announce();
}

void Transport::set_paused(bool paused) {
  const std::scoped_lock lock(mutex_);
  if (paused == paused_) return;
  paused_ = paused;
  steps_ = 0;
  halt();
  if (ended_) begin_seek(beginning_.value_or(0));
  announce();
}

void Transport::set_loop(bool loop) {
  const std::scoped_lock lock(mutex_);
  loop_ = loop;
}

void Transport::set_gain(float gain) {
  const std::scoped_lock lock(mutex_);
  if (speaker_) speaker_->set_gain(gain);
}

void Transport::seek(double seconds) {
  const std::scoped_lock lock(mutex_);
  steps_ = 0;
  begin_seek(std::min(seconds, opened_.duration.value_or(seconds)));
}

void Transport::step_on() {
  set_paused(true);
  const std::scoped_lock lock(mutex_);
  ++steps_;
  announce();
}

void Transport::step_back() {
  set_paused(true);
  const std::scoped_lock lock(mutex_);
  if (opened_.seekable) --steps_;
  announce();
}

void Transport::repeat() {
  const std::scoped_lock lock(mutex_);
  repeat_ = true;
  announce();
}

void Transport::set_filters_look_ahead(bool look_ahead) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(filters_look_ahead_, look_ahead) != look_ahead) announce();
}

void Transport::close() {
  decoder_ = {};
  const std::scoped_lock lock(mutex_);
  feed_.reset();
  speaker_.reset();
}

TransportStatus Transport::status() const {
  const std::scoped_lock lock(mutex_);
  TransportStatus status{.feed = feed_ ? feed_->facts() : opened_,
                         .paused = paused_,
                         .ended = ended_,
                         .audible = speaker_ != nullptr,
                         .drops = drops_};
  status.format = recent_.empty() ? status.feed.format : recent_.back().format;
  status.position = seek_goal_.value_or(recent_.empty() ? 0 : recent_.back().time.seconds());
  status.drops.decoder += status.feed.lost_frames;
  return status;
}

std::vector<Frame> Transport::recent_frames() const {
  const std::scoped_lock lock(mutex_);
  return {recent_.begin(), recent_.end()};
}

}  // namespace reelay::ui
