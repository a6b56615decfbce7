#pragma once

#include <deque>
#include <optional>

#include "pipeline/scheduler.hpp"
#include "reelay/reelay.hpp"

namespace reelay {

/// A scheduler between pictures in ordinary memory. The CPU works on them in place, a GPU on pinned copies.
class MatLanes {
 public:
  MatLanes(Backend& backend, int lanes, int threads)
      : backend_(backend), threads_(threads), scheduler_(backend, lanes) {}

  bool empty() const { return scheduler_.empty(); }
  bool full() const { return scheduler_.full(); }
  bool can_retire() { return scheduler_.can_retire(); }

  /// The frame where a lane can read it. It is a copy if `kept`, so that it may outlive the caller's picture.
  Frame import(const Frame& frame, bool kept);
  /// While not full. `work` has no outputs yet, and `result` has the shape of the plan's.
  void submit(Work work, const cv::Mat& result);
  /// While not empty. Waits for the oldest work, and returns its `result`, now filled, if it delivers one.
  std::optional<cv::Mat> retire();

 private:
  Backend& backend_;
  int threads_;
  std::deque<cv::Mat> results_;
  Scheduler scheduler_;
};

}  // namespace reelay
