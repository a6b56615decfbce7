#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace reelay {

/// Sleeps, but not past a stop request.
inline void pause_for(std::chrono::duration<double> time, const std::stop_token& stop) {
  if (time.count() <= 0) return;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace reelay
