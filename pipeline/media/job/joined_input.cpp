#include "pipeline/media/job/joined_input.hpp"

#include <cmath>
#include <utility>

#include "base/pause.hpp"

namespace reelay {
namespace {

/// Seconds that a frame may be overdue before the input counts as lost.
constexpr double signal_patience = 1;

Notify with_label(Notify notify, std::string label) {
  return [notify = std::move(notify), label = std::move(label)](const std::string& line) {
    if (notify) notify(line.find(label) == std::string::npos ? label + ": " + line : line);
  };
}

bool is_on_the_web(const InputName& name) { return name.scheme().starts_with("http"); }

}  // namespace

JoinedInput::JoinedInput(InputName name, ReaderOptions options, std::shared_ptr<Backend> backend,
                         Notify notify)
    : name_(std::move(name)),
      options_(std::move(options)),
      backend_(std::move(backend)),
      notify_(with_label(std::move(notify), name_.label())) {}

bool JoinedInput::may_be_away() const {
  return name_.is(InputName::Kind::url) || name_.is(InputName::Kind::camera);
}

const OpenedSource* JoinedInput::opened() const {
  const std::scoped_lock lock(mutex_);
  return opened_ ? &*opened_ : nullptr;
}

std::exception_ptr JoinedInput::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

Damage JoinedInput::damage() const {
  const std::scoped_lock lock(mutex_);
  Damage damage = opened_ ? opened_->damage() : Damage{};
  if (failure_ || !opened_) ++damage.interruptions;
  damage.ended_early = damage.ended_early || (opened_ && given_up_);
  return damage;
}

void JoinedInput::begin_opening() {
  opener_ = std::jthread([this](const std::stop_token& stop) { keep_opening(stop); });
}

void JoinedInput::await_opening(Clock::time_point deadline, const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  const auto attempted = [&] { return opened_ || failure_; };
  // What is on the web may turn out to be a file, of which nothing may be missed.
  may_be_away() && !is_on_the_web(name_) ? attempted_.wait_until(lock, stop, deadline, attempted)
                                         : attempted_.wait(lock, stop, attempted);
  if (failure_ && given_up_ && (!may_be_away() || is_on_the_web(name_))) std::rethrow_exception(failure_);
}

void JoinedInput::keep_opening(const std::stop_token& stop) {
  const Clock::time_point began = Clock::now();
  for (int attempt = 0; !stop.stop_requested(); ++attempt) {
    try {
      begin_reading(open_source(name_, options_, backend_, notify_, stop));
      if (attempt > 0) notify_("it has a signal now");
      return;
    } catch (const std::exception& error) {
      const auto* known = dynamic_cast<const Error*>(&error);
      const bool is_refused = known == nullptr || known->fault() == Fault::usage ||
                              (is_on_the_web(name_) && known->fault() == Fault::input && attempt == 0);
      const bool retries = may_be_away() && !is_refused &&
                           to_seconds(Clock::now() - began) < options_.network.reconnect_seconds();
      if (retries && attempt == 0 && !stop.stop_requested())
        notify_(error.what() + std::string("; trying again"));
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      given_up_ = !retries;
      attempted_.notify_all();
      if (!retries) return;
    }
    pause_for(pause_before_attempt(attempt), stop);
  }
}

void JoinedInput::begin_reading(OpenedSource opened) {
  const std::scoped_lock lock(mutex_);
  Source& source = *opened_.emplace(std::move(opened)).source;
  ahead_.emplace(source, ReadAhead::Options{
                             .frames = 2,
                             .pins_for = backend_.get(),
                             .uploads = true,
                             .keeps_newest = source.runs_in_real_time(),
                             .on_failure = [this](const std::exception_ptr& failure) { end_with(failure); }});
  ahead_->start();
  attempted_.notify_all();
}

void JoinedInput::end_with(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    notify_(error.what());
  }
  const std::scoped_lock lock(mutex_);
  given_up_ = true;
}

void JoinedInput::seek(double seconds) {
  ahead_->seek(seconds);
  next_.reset();
  sought_ = true;
}

bool JoinedInput::advance_to(double seconds, bool waits, const std::stop_token& stop) {
  const OpenedSource* input = opened();
  if (input == nullptr) {
    const std::scoped_lock lock(mutex_);
    has_ended_ = given_up_;
    return false;
  }
  const bool is_pushed = input->source->runs_in_real_time();
  bool is_new = false;
  // Opening has decoded the first frame, so that is never long in coming.
  while (next_ || (next_ = waits || !shown_ ? ahead_->pop(stop) : ahead_->try_pop())) {
    const double early = next_->time.seconds() + lag_ - seconds;
    if (is_pushed || (input->facts.is_live && std::abs(early) > signal_patience)) {
      lag_ -= early;
    } else if (early > 0 && shown_ && !sought_) {
      break;
    }
    shown_ = std::exchange(next_, std::nullopt);
    sought_ = false;
    is_new = true;
  }
  const bool is_over = !next_ && ahead_->drained();
  has_signal_ = false;
  if (shown_) {
    const double length =
        shown_->time.duration > 0 ? shown_->time.length() : 1 / input->facts.frame_rate.value();
    has_signal_ = next_ || (is_new && !is_over) ||
                  seconds < shown_->time.seconds() + lag_ + length + (is_over ? 0 : signal_patience);
  }
  has_ended_ = is_over && !has_signal_;
  has_signal_ = has_signal_ || (shown_ && input->facts.is_still);
  return is_new;
}

}  // namespace reelay
