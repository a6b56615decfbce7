#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace reelay {

/// What a full queue does: files wait, while cameras and windows want the newest frame.
enum class Overflow : std::uint8_t { block, drop_oldest };

/// A bounded queue between threads.
template <class Item>
class Channel {
 public:
  Channel(std::size_t capacity, Overflow overflow) : capacity_(capacity), overflow_(overflow) {}

  /// False once the channel is closed.
  bool push(Item item) {
    std::unique_lock lock(mutex_);
    if (overflow_ == Overflow::block)
      changed_.wait(lock, [&] { return closed_ || items_.size() < capacity_; });
    if (closed_) return false;
    if (items_.size() == capacity_) items_.pop_front();
    items_.push_back(std::move(item));
    changed_.notify_all();
    return true;
  }

  /// Waits for an item. Nothing means that the channel is closed and empty.
  std::optional<Item> pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || !items_.empty(); });
    return take_front();
  }

  std::optional<Item> try_pop() {
    const std::scoped_lock lock(mutex_);
    return take_front();
  }

  /// Takes no more items; those inside can still be popped.
  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  /// Closes the channel and discards what is inside.
  void abandon() {
    close();
    const std::scoped_lock lock(mutex_);
    items_.clear();
  }

 private:
  std::optional<Item> take_front() {
    if (items_.empty()) return std::nullopt;
    std::optional<Item> item(std::move(items_.front()));
    items_.pop_front();
    changed_.notify_all();
    return item;
  }

  const std::size_t capacity_;
  const Overflow overflow_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool closed_ = false;
};

}  // namespace reelay
