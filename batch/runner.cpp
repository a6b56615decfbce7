#include "batch/runner.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/pause.hpp"
#include "batch/encoder_turns.hpp"

namespace reelay {
namespace {

using WallClock = std::chrono::system_clock;

/// One thread for each seat takes files from a common queue.
class BatchRun {
 public:
  BatchRun(const BatchPlan& plan, const Ledger& ledger, const RunOptions& options, const BatchHooks& hooks,
           std::vector<Outcome>& outcomes)
      : plan_(plan), ledger_(ledger), options_(options), hooks_(hooks), outcomes_(outcomes) {
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i].state != FileState::pending) continue;
      queue_.push_back(i);
      total_weight_ += weight_of(i);
    }
    // A long file that began last would leave all other workers idle.
    std::ranges::stable_sort(queue_, std::greater(), [this](std::size_t i) { return weight_of(i); });
    progress_.files = queue_.size();
  }

  void run() {
    const Clock::time_point start = Clock::now();
    std::vector<std::jthread> threads;
    std::unique_lock lock(mutex_);
    for (const Seat& seat : options_.seats) {
      if (threads.size() == progress_.files) break;
      threads.emplace_back([this, &seat] { occupy(seat); });
      ++seats_taken_;
    }
    while (!seat_left_.wait_for(lock, std::chrono::milliseconds(200), [this] { return seats_taken_ == 0; })) {
      BatchProgress progress = progress_;
      progress.elapsed = Clock::now() - start;
      lock.unlock();
      if (hooks_.progress) hooks_.progress(progress);
      lock.lock();
    }
    progress_.elapsed = Clock::now() - start;
    if (hooks_.progress) hooks_.progress(progress_);
    if (queue_.empty() || hooks_.cancel.stop_requested()) return;
    if (progress_.files_done == 0)
      throw Error(static_cast<Fault>(start_failure_.status), start_failure_.cause);
    for (const std::size_t index : queue_) outcomes_[index] = start_failure_;
  }

 private:
  double weight_of(std::size_t index) const { return static_cast<double>(plan_.items[index].stamp.size + 1); }

  void occupy(const Seat& seat) {
    std::unique_ptr<Worker> worker;
    std::unique_lock lock(mutex_);
    while (!queue_.empty() && !hooks_.cancel.stop_requested()) {
      if (worker) {
        const std::size_t index = queue_.front();
        queue_.pop_front();
        lock.unlock();
        take_file(index, seat, worker);
        lock.lock();
        continue;
      }
      lock.unlock();
      try {
        worker = options_.start_worker(seat, hooks_.cancel);
        lock.lock();
      } catch (const std::exception& error) {
        lock.lock();
        start_failure_ = failed_outcome(error);
        break;  // The other seats do the rest.
      }
    }
    --seats_taken_;
    seat_left_.notify_all();
    lock.unlock();
  }

  void take_file(std::size_t index, const Seat& seat, std::unique_ptr<Worker>& worker) {
    ConvertProgress counted{.fraction = 0};
    const auto count = [&](const ConvertProgress& now) {
      const std::scoped_lock lock(mutex_);
      const double fraction = now.fraction.value_or(0);
      progress_.frames += now.frames - std::exchange(counted.frames, now.frames);
      progress_.fraction +=
          (fraction - *std::exchange(counted.fraction, fraction)) * weight_of(index) / total_weight_;
    };
    Outcome outcome;
    try {
      outcome = process(plan_.items[index], seat, worker, count);
    } catch (const std::exception& error) {
      outcome = failed_outcome(error);
    }
    // The other run may be gone by the time all else is done.
    const bool try_later = outcome.state == FileState::busy && outcomes_[index].state == FileState::pending;
    if (!try_later) count({.frames = outcome.from_record ? 0 : outcome.frames, .fraction = 1});
    outcomes_[index] = std::move(outcome);

    const std::scoped_lock lock(mutex_);
    if (try_later) {
      queue_.push_back(index);
    } else {
      ++progress_.files_done;
    }
  }

  Outcome process(BatchItem item, const Seat& seat, std::unique_ptr<Worker>& worker,
                  const TaskProgress& progress) {
    const bool settled = wait_until_settled(item);
    if (hooks_.cancel.stop_requested()) return {};
    if (!settled) return {.state = FileState::growing};
    const std::unique_ptr<Ledger::Entry> entry = ledger_.open(item.output);
    if (!entry) return {.state = FileState::busy};
    if (Outcome known = ledger_.review(item); known.state != FileState::pending) return known;

    const auto attempt = [&] {
      return worker->convert({item.input, entry->stage(), seat.try_nvdec}, progress, hooks_.cancel);
    };
    Outcome outcome = encoder_turns_.run(attempt, hooks_.cancel);
    // A failure of the GPU may be sticky, and only a new process gets a new context.
    if (outcome.status == static_cast<int>(Fault::runtime) && !outcome.encoder_busy) worker.reset();
    if (outcome.state != FileState::converted && hooks_.cancel.stop_requested()) return {};
    if (stamp_of(item.input) != item.stamp) return {.state = FileState::growing};
    if (seat.try_nvdec && outcome.decoder == "nvdec" && hooks_.notify)
      std::call_once(told_of_nvdec_, hooks_.notify, nvdec_notice);
    outcome.device = seat.device;
    outcome.cause = entry->without_staging(outcome.cause);
    for (std::string& notice : outcome.notices) notice = entry->without_staging(notice);
    entry->settle(item, outcome);
    return outcome;
  }

  /// Brings the item's stamp up to date, and tells whether the input then stays as it is.
  bool wait_until_settled(BatchItem& item) const {
    const std::optional<FileStamp> stamp = stamp_of(item.input);
    if (!stamp) throw Error(Fault::input, "it has been removed");
    // The file's own time may lie in the future, if another machine's clock set it.
    const WallClock::time_point seen = stamp == item.stamp ? plan_.made : WallClock::now();
    const WallClock::time_point modified(
        std::chrono::nanoseconds(std::max<std::int64_t>(stamp->modified_ns, 0)));
    item.stamp = *stamp;
    pause_for(options_.settle - (WallClock::now() - std::min(seen, modified)), hooks_.cancel);
    return stamp_of(item.input) == stamp;
  }

  const BatchPlan& plan_;
  const Ledger& ledger_;
  const RunOptions& options_;
  const BatchHooks& hooks_;
  std::vector<Outcome>& outcomes_;  ///< Each belongs to the thread that took its index from the queue.
  double total_weight_ = 0;
  EncoderTurns encoder_turns_{options_.encoder_pause, options_.encoder_pauses};
  std::once_flag told_of_nvdec_;

  std::mutex mutex_;
  std::condition_variable seat_left_;
  std::deque<std::size_t> queue_;
  BatchProgress progress_;
  int seats_taken_ = 0;
  Outcome start_failure_;
};

}  // namespace

std::vector<Outcome> review_batch(const BatchPlan& plan, const Ledger& ledger,
                                  const std::stop_token& cancel) {
  std::vector<Outcome> outcomes(plan.items.size());
  for (std::size_t i = 0; i < outcomes.size() && !cancel.stop_requested(); ++i)
    outcomes[i] = ledger.review(plan.items[i]);
  return outcomes;
}

void run_batch(const BatchPlan& plan, const Ledger& ledger, const RunOptions& options,
               const BatchHooks& hooks, std::vector<Outcome>& outcomes) {
  BatchRun(plan, ledger, options, hooks, outcomes).run();
}

}  // namespace reelay
