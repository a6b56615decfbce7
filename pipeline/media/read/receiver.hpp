#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "pipeline/media/read/backlog.hpp"

namespace reelay {

/// Takes a stream's packets off the network on a thread of its own, however slowly they are decoded.
/// Thread-safe.
class Receiver {
 public:
  /// What one round of reading gave.
  struct Arrival {
    AvPacket video;              ///< May be null.
    std::optional<double> time;  ///< Its decoding time, in seconds.
    Damage damage;               ///< So far.
    bool is_last = false;
  };
  using Read = std::function<Arrival(const std::stop_token&)>;

  /// `read` runs on the thread until it gives the last, throws, or this is destroyed.
  Receiver(Delivery delivery, Read read);

  /// Null once a stop is requested, or at the end, by when `read` has run for the last time. Throws what that
  /// threw.
  AvPacket pop(const std::stop_token& stop);
  /// As `Backlog` has them.
  bool is_behind() const;
  std::int64_t skipped() const;
  Damage damage() const;
  /// Of the latest video packet.
  Clock::time_point last_arrival() const;

 private:
  void receive(const std::stop_token& stop);

  const Read read_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Backlog backlog_;
  Damage damage_;
  Clock::time_point last_arrival_ = Clock::now();
  std::exception_ptr failure_;
  bool ended_ = false;
  std::jthread thread_;
};

}  // namespace reelay
