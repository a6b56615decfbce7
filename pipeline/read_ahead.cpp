#include "pipeline/read_ahead.hpp"

#include <utility>

#include "base/thread_name.hpp"

namespace reelay {

void ReadAhead::start() {
  thread_ = std::thread([this] { read_frames(); });
}

void ReadAhead::stop() { stop_.request_stop(); }

void ReadAhead::join() {
  stop();
  if (thread_.joinable()) thread_.join();
}

void ReadAhead::read_frames() {
  name_this_thread("reelay source");
  const auto has_work = [&] { return seek_ || (!ended_ && (live_ || frames_.size() < options_.frames)); };
  std::unique_lock lock(mutex_);
  for (bool first = true; changed_.wait(lock, stop_.get_token(), has_work) && !stop_.stop_requested();
       first = false) {
    const std::optional<double> goal = std::exchange(seek_, std::nullopt);
    lock.unlock();
    std::optional<Frame> frame = read_frame(goal);
    lock.lock();
    keep(std::move(frame), first || goal);
    lock.unlock();
    changed_.notify_all();
    if (options_.on_read) options_.on_read();
    lock.lock();
  }
  ended_ = true;
  changed_.notify_all();
}

std::optional<Frame> ReadAhead::read_frame(std::optional<double> goal) {
  try {
    if (goal) source_.seek(*goal);
    std::optional<Frame> frame = source_.read(stop_.get_token());
    if (!frame) return frame;
    frame->trace.read = Clock::now();
    Backend* backend = options_.pins_for;
    if (backend == nullptr || !backend->cuda_device()) return frame;
    FramePool& pool = options_.uploads ? backend->device_pool() : backend->host_pool();
    return frame->memory < pool.memory() ? backend->copy(*frame, pool) : frame;
  } catch (...) {
    options_.on_failure(std::current_exception());
    return std::nullopt;
  }
}

void ReadAhead::keep(std::optional<Frame> frame, bool sought) {
  if (seek_ && !(sought && frame)) return;
  ended_ = !frame;
  if (!frame) return;
  frame->sought = frame->sought || sought;
  if (live_ && !frames_.empty()) {
    frame->sought = frame->sought || frames_.front().sought;
    frames_.clear();
    ++dropped_;
  }
  frames_.push_back(std::move(*frame));
}

void ReadAhead::seek(double seconds) {
  const std::scoped_lock lock(mutex_);
  seek_ = seconds;
  ended_ = stop_.stop_requested();
  frames_.clear();
  changed_.notify_all();
}

bool ReadAhead::seek_waits() const {
  const std::scoped_lock lock(mutex_);
  return seek_.has_value();
}

std::optional<Frame> ReadAhead::take_front() {
  if (frames_.empty()) return std::nullopt;
  std::optional<Frame> frame = std::move(frames_.front());
  frames_.pop_front();
  changed_.notify_all();
  return frame;
}

std::optional<Frame> ReadAhead::pop(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return ended_ || woken_ || !frames_.empty(); });
  woken_ = false;
  return take_front();
}

std::optional<Frame> ReadAhead::try_pop() {
  const std::scoped_lock lock(mutex_);
  return take_front();
}

std::optional<Frame> ReadAhead::peek() const {
  const std::scoped_lock lock(mutex_);
  return frames_.empty() ? std::nullopt : std::optional(frames_.front());
}

void ReadAhead::wake() {
  const std::scoped_lock lock(mutex_);
  woken_ = true;
  changed_.notify_all();
}

std::size_t ReadAhead::size() const {
  const std::scoped_lock lock(mutex_);
  return frames_.size();
}

bool ReadAhead::drained() const {
  const std::scoped_lock lock(mutex_);
  return ended_ && frames_.empty();
}

std::int64_t ReadAhead::dropped() const {
  const std::scoped_lock lock(mutex_);
  return dropped_;
}

}  // namespace reelay
