#include "pipeline/media/mux/sender.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/thread_name.hpp"

namespace reelay {
namespace {

/// Longer than from one key frame to the next, so that there is one to go on from.
constexpr std::chrono::duration<double> longest_wait(1.5 * key_frame_interval);

}  // namespace

Sender::Sender(OutputName url, NetworkOptions options, Notify notify)
    : url_(std::move(url)), options_(options), notify_(std::move(notify)) {}

void Sender::begin(const AVFormatContext& model) {
  model_ = container_like(model, nullptr);
  thread_ = std::jthread([this](const std::stop_token& destroyed) {
    name_this_thread("reelay sender");
    const std::stop_callback on_destruction(destroyed, [this] { interrupt(); });
    try {
      keep_sending();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
      waiting_.clear();
    }
  });
}

void Sender::write(AvPacket packet) {
  const std::scoped_lock lock(mutex_);
  if (failure_ && is_video(*packet)) std::rethrow_exception(failure_);
  const Clock::time_point now = Clock::now();
  const Clock::time_point too_old = now - from_seconds(longest_wait.count());
  if (!waiting_.empty() && waiting_.front().since < too_old) drop_to_newest_key_frame(too_old);
  if (is_key_frame(*packet)) awaits_key_frame_ = false;
  if (awaits_key_frame_ || failure_) {
    dropped_frames_ += is_video(*packet) ? 1 : 0;
    return;
  }
  waiting_.push_back({std::move(packet), now});
  changed_.notify_all();
}

void Sender::drop_to_newest_key_frame(Clock::time_point not_before) {
  const auto key = std::find_if(waiting_.rbegin(), waiting_.rend(), [&](const Waiting& each) {
    return is_key_frame(*each.packet) && each.since >= not_before;
  });
  awaits_key_frame_ = key == waiting_.rend();
  const auto kept = awaits_key_frame_ ? waiting_.end() : std::prev(key.base());
  dropped_frames_ +=
      std::count_if(waiting_.begin(), kept, [](const Waiting& each) { return is_video(*each.packet); });
  waiting_.erase(waiting_.begin(), kept);
}

void Sender::finish() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
    changed_.notify_all();
  }
  thread_.join();
  if (failure_) std::rethrow_exception(failure_);
}

void Sender::keep_sending() {
  while (true) {
    try {
      Connection connection(url_, *model_, options_.rtsp, stop_.get_token());
      return send_all(connection);
    } catch (const Error& error) {
      await_next_attempt(error.what());
    }
  }
}

void Sender::send_all(Connection& connection) {
  const Clock::time_point began = Clock::now();
  if (lost_at_) {
    const std::scoped_lock lock(mutex_);
    drop_to_newest_key_frame(began - from_seconds(longest_wait.count()));
  }
  while (AvPacket packet = next_packet()) {
    const int bytes = packet->size;
    connection.send(std::move(packet));
    sent_bytes_ += bytes;
    // A server that refuses a stream's key may take its first packets, and then hang up.
    if (Clock::now() - began < std::chrono::seconds(1)) continue;
    was_accepted_ = true;
    if (!lost_at_) continue;
    notify_(fmt::format("sending to {} again after {:.1f} s", url_.label(), to_seconds(began - *lost_at_)));
    lost_at_.reset();
    attempts_ = 0;
    const std::scoped_lock lock(mutex_);
    ++interruptions_;
  }
}

AvPacket Sender::next_packet() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop_.get_token(), [&] { return is_closing_ || !waiting_.empty(); });
  if (stop_.stop_requested()) throw Error(Fault::runtime, "cancelled");
  if (waiting_.empty()) return nullptr;
  AvPacket packet = std::move(waiting_.front().packet);
  waiting_.pop_front();
  return packet;
}

void Sender::await_next_attempt(const std::string& cause) {
  const std::string failure = fmt::format("cannot send to {}: {}", url_.label(), cause);
  const bool is_news = !lost_at_;
  if (is_news) lost_at_ = Clock::now();
  const double patience = was_accepted_ ? options_.reconnect_seconds() : options_.reconnect.value_or(0);
  if (stop_.stop_requested() || to_seconds(Clock::now() - *lost_at_) >= patience)
    throw Error(Fault::runtime, failure);
  if (is_news) notify_(failure + "; trying to connect again");
  std::unique_lock lock(mutex_);
  if (changed_.wait_for(lock, stop_.get_token(), pause_before_attempt(attempts_++),
                        [&] { return is_closing_; }))
    throw Error(Fault::runtime, failure);
}

std::int64_t Sender::dropped_frames() const {
  const std::scoped_lock lock(mutex_);
  return dropped_frames_;
}

std::int64_t Sender::interruptions() const {
  const std::scoped_lock lock(mutex_);
  return interruptions_;
}

}  // namespace reelay
