#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>

#include "pipeline/media/job/convert_job.hpp"
#include "ui/model/messages.hpp"
#include "ui/player/task.hpp"

namespace reelay::ui {

/// Converts files one after another, beside the video that is playing. Each ends with a message, and a
/// failure does not stop the next. For the main thread alone.
class ExportQueue {
 public:
  ExportQueue(std::shared_ptr<Backend> backend, Messages& messages)
      : backend_(std::move(backend)), messages_(messages) {}

  /// Throws a usage error for a job that cannot work.
  void add(ConvertJob job);
  /// The job that writes that file, whether it runs or waits.
  void cancel(const std::string& output);
  void cancel_all();
  /// Call often. True if the list has changed.
  bool poll();
  /// Cancels all, and waits for the one that runs.
  void finish();

  /// The first one runs.
  const std::deque<ConvertJob>& jobs() const { return jobs_; }
  bool writes(const std::string& output) const;
  /// Of the first, from 0 to 1.
  double share() const { return share_; }

 private:
  void start_first();
  void end_first();

  std::shared_ptr<Backend> backend_;
  Messages& messages_;
  std::deque<ConvertJob> jobs_;
  std::atomic<double> share_ = 0;
  std::optional<Task<ConvertReport>> running_;
};

}  // namespace reelay::ui
