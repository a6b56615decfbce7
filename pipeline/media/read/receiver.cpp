#include "pipeline/media/read/receiver.hpp"

#include <utility>

#include "base/thread_name.hpp"

namespace reelay {

Receiver::Receiver(Delivery delivery, Read read)
    : read_(std::move(read)), backlog_(delivery), thread_([this](const std::stop_token& stop) {
        name_this_thread("reelay receiver");
        std::exception_ptr failure;
        try {
          receive(stop);
        } catch (...) {
          failure = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        failure_ = failure;
        ended_ = true;
        changed_.notify_all();
      }) {}

void Receiver::receive(const std::stop_token& stop) {
  constexpr std::size_t most_bytes = 64 << 20;  // Only a sender that outruns real time has to wait.
  for (bool is_last = false; !is_last && !stop.stop_requested();) {
    Arrival arrival = read_(stop);
    is_last = arrival.is_last;
    std::unique_lock lock(mutex_);
    damage_ = arrival.damage;
    if (!arrival.video) continue;
    last_arrival_ = Clock::now();
    backlog_.push(std::move(arrival.video), arrival.time, to_seconds(last_arrival_.time_since_epoch()));
    changed_.notify_all();
    changed_.wait(lock, stop, [&] { return backlog_.bytes() < most_bytes; });
  }
}

AvPacket Receiver::pop(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait(lock, stop, [&] { return ended_ || !backlog_.empty(); })) return nullptr;
  if (backlog_.empty() && failure_) std::rethrow_exception(failure_);
  changed_.notify_all();
  return backlog_.empty() ? nullptr : backlog_.pop();
}

bool Receiver::is_behind() const {
  const std::scoped_lock lock(mutex_);
  return backlog_.is_behind();
}

std::int64_t Receiver::skipped() const {
  const std::scoped_lock lock(mutex_);
  return backlog_.skipped();
}

Damage Receiver::damage() const {
  const std::scoped_lock lock(mutex_);
  return damage_;
}

Clock::time_point Receiver::last_arrival() const {
  const std::scoped_lock lock(mutex_);
  return last_arrival_;
}

}  // namespace reelay
