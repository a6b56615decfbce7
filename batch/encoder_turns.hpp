#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stop_token>

#include "batch/outcome.hpp"

namespace reelay {

/// Makes files wait their turn when a GPU allows fewer encoders than there are workers. Thread-safe.
class EncoderTurns {
 public:
  /// With none of our encoders open, the refusal is another program's doing, or for good.
  /// Files then get `pauses` further tries, counted since the last file that was not refused.
  EncoderTurns(std::chrono::milliseconds pause, int pauses) : pause_(pause), pauses_(pauses) {}

  /// Repeats the attempt for as long as its encoder is refused and waiting may help.
  Outcome run(const std::function<Outcome()>& attempt, const std::stop_token& stop);

 private:
  const std::chrono::milliseconds pause_;
  const int pauses_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  int running_ = 0;
  std::int64_t finished_ = 0;  ///< Attempts that were not refused, and so may have freed an encoder.
  int pauses_taken_ = 0;
};

}  // namespace reelay
