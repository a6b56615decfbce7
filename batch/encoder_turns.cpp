#include "batch/encoder_turns.hpp"

namespace reelay {

Outcome EncoderTurns::run(const std::function<Outcome()>& attempt, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (true) {
    const std::int64_t finished_before = finished_;
    const auto one_has_finished = [&] { return finished_ != finished_before; };
    ++running_;
    lock.unlock();
    Outcome outcome;
    try {
      outcome = attempt();
    } catch (const std::exception& error) {
      outcome = failed_outcome(error);
    }
    lock.lock();
    --running_;
    changed_.notify_all();
    if (!outcome.encoder_busy) {
      ++finished_;
      pauses_taken_ = 0;
      return outcome;
    }
    changed_.wait(lock, stop, [&] { return one_has_finished() || running_ == 0; });
    if (!one_has_finished() && pauses_taken_++ >= pauses_) return outcome;
    changed_.wait_for(lock, stop, pause_, one_has_finished);
    if (stop.stop_requested()) return outcome;
  }
}

}  // namespace reelay
