#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <vector>

#include "batch/ledger.hpp"
#include "batch/worker.hpp"

namespace reelay {

/// Counts only the files that this run set out to convert.
struct BatchProgress {
  std::size_t files_done = 0;
  std::size_t files = 0;
  std::int64_t frames = 0;
  double fraction = 0;  ///< Of their bytes.
  Clock::duration elapsed{};
};

struct BatchHooks {
  /// Runs on the calling thread, a few times a second and at the end.
  std::function<void(const BatchProgress&)> progress;
  /// Ends the run soon. Files that were not finished stay `pending`.
  std::stop_token cancel;
  /// Hears what holds for many files, once.
  Notify notify;
};

struct RunOptions {
  std::vector<Seat> seats;
  WorkerFactory start_worker;
  /// An input is still growing unless it stays as it is for this long.
  std::chrono::duration<double> settle{2};
  /// When a GPU refuses an encoder and none of ours is open, the file is tried again after each of these.
  std::chrono::milliseconds encoder_pause{2000};
  int encoder_pauses = 30;
};

/// What the ledger says of each item, before any work.
std::vector<Outcome> review_batch(const BatchPlan& plan, const Ledger& ledger, const std::stop_token& cancel);

/// Converts the items whose outcomes are `pending`, the largest first, and fills those outcomes in.
/// A failure costs its file alone. Throws only if no worker can be started at all.
void run_batch(const BatchPlan& plan, const Ledger& ledger, const RunOptions& options,
               const BatchHooks& hooks, std::vector<Outcome>& outcomes);

}  // namespace reelay
