#include "ui/player/transport.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace reelay::ui {
namespace {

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
      sound_(feed_->sound()),
      paused_(paused),
      ahead_(*feed_, {.on_failure =
                          [this](const std::exception_ptr& failure) {
                            messages_.attempt([&] { std::rethrow_exception(failure); });
                          },
                      .on_read = [this] { take_note_of_read(); }}) {
  try {
    if (sound_) speaker_ = std::make_unique<Speaker>(sound_);
  } catch (const Error& error) {
    messages_.say(std::string("playing without sound: ") + error.what());
  }
  ahead_.start();
}

void Transport::take_note_of_read() {
  const std::scoped_lock lock(mutex_);
  const std::int64_t replaced = ahead_.dropped();
  if (!paused_) drops_.pipeline += replaced - replaced_frames_;
  replaced_frames_ = replaced;
  if (ahead_.drained()) seek_goal_.reset();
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
  if (const std::optional<Frame> next = ahead_.peek();
      next && (next->sought || steps_ > 0 || (live_ && !paused_))) {
    if (!next->sought && steps_ > 0) --steps_;
    if (!ahead_.seek_waits()) seek_goal_.reset();
    const bool plays_live = live_ && running();
    plays_live ? clock_.reset() : halt();
    if (running()) clock_.due(next->time.seconds(), now);
    plays_live ? trail_with_sound(next->time.seconds()) : keep_sound_in_step(now);
    return take_front();
  }
  if (running()) {
    if (std::optional<Frame> frame = paced_frame(now, again)) return frame;
  }
  if (ahead_.drained()) {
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
  // A live or sought frame that has come just now is given at once, on the next look.
  for (std::optional<Frame> next; !live_ && (next = ahead_.peek()) && !next->sought; pop_front()) {
    if (!due_) due_ = clock_.due(next->time.seconds(), now);
    if (now < *due_) {
      again = due_;
      return std::nullopt;
    }
    if (loop_ && opened_.seekable && next->time.seconds() >= loop_->to) {
      begin_seek(loop_->from + an_instant);
      return std::nullopt;
    }
    // With nothing decoded behind it, a late frame is still the best there is.
    if (ahead_.size() == 1 || clock_.judge(*due_, now) == PlaybackClock::Verdict::show) {
      keep_sound_in_step(now);
      return take_front();
    }
    ++(next->trace.read > *due_ ? drops_.decoder : drops_.pipeline);
  }
  return std::nullopt;
}

Frame Transport::pop_front() {
  due_.reset();
  return ahead_.try_pop().value();
}

void Transport::reach_end(Clock::time_point now, std::optional<Clock::time_point>& again) {
  const double last = recent_.empty() ? 0 : recent_.back().time.seconds();
  const double end = last + 1 / std::max(opened_.frame_rate.value(), 1.0);
  if (const double left = end - clock_.position(now).value_or(end); left > an_instant) {
    again = now + from_seconds(left);
  } else if (loop_ && opened_.seekable && last > loop_->from + an_instant) {
    begin_seek(loop_->from + an_instant);
  } else {
    halt();
    paused_ = ended_ = true;
  }
}

Frame Transport::take_front() {
  Frame frame = pop_front();
  frame.paused = (live_ ? paused_ : !running()) || ahead_.seek_waits();
  if (!recent_.empty() && recent_.back().format != frame.format) recent_.clear();
  if (recent_.size() == frames_remembered) recent_.pop_front();
  recent_.push_back(frame);
  // No speaker moves the playhead here, and the queue would fill.
  if (sound_ && !(speaker_ && speaker_->playing())) sound_->cue(frame.time.seconds());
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

/// A live picture is shown as it comes. Its sound follows closely, with enough in hand to play on unbroken.
void Transport::trail_with_sound(double frame_seconds) {
  if (!speaker_) return;
  constexpr double in_hand = 0.1;
  constexpr double out_of_step = 0.4;
  const double end = sound_->end();
  const double earlier_end = std::exchange(sound_end_, end);
  if (end == earlier_end) return;
  // Sound that comes in batches has to last until the next.
  const double goal = std::min(frame_seconds, std::max(earlier_end, end - out_of_step) - in_hand);
  if (!speaker_->playing() || speaker_->heard() > earlier_end ||
      std::abs(speaker_->heard() - goal) > out_of_step)
    speaker_->play_from(goal);
}

/// Stops the clock and the sound. The next frame that is played starts both.
void Transport::halt() {
  clock_.reset();
  if (speaker_) speaker_->pause();
  due_.reset();
}

void Transport::announce() {
  ++changes_;
  changed_.notify_all();
}

void Transport::begin_seek(double seconds) {
  if (!opened_.seekable) return;
  seek_goal_ = std::max(seconds, 0.0);
  ahead_.seek(*seek_goal_);
  ended_ = false;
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
  if (ended_) begin_seek(span_.from);
  announce();
}

void Transport::set_loop(bool loop, std::optional<TimeSpan> part) {
  const std::scoped_lock lock(mutex_);
  loop_ = loop ? std::optional(part.value_or(TimeSpan{span_.from, INFINITY})) : std::nullopt;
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
  ahead_.join();
  const std::scoped_lock lock(mutex_);
  feed_.reset();
  speaker_.reset();
}

TransportStatus Transport::status() const {
  const std::scoped_lock lock(mutex_);
  TransportStatus status{.feed = feed_ ? feed_->facts() : opened_,
                         .settled = !seek_goal_ && steps_ == 0,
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
