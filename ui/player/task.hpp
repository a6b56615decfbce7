#pragma once

#include <chrono>
#include <future>
#include <thread>
#include <utility>

namespace reelay::ui {

template <class Future>
bool is_ready(const Future& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Work on a thread of its own, which takes a stop token. Destroying the task stops the work and waits for
/// it.
template <class Result>
class Task {
 public:
  template <class Work>
  explicit Task(Work work) {
    std::packaged_task<Result(std::stop_token)> task(std::move(work));
    result_ = task.get_future();
    thread_ = std::jthread(std::move(task));
  }

  bool done() const { return is_ready(result_); }
  /// Once. Waits, and throws what the work threw.
  Result take() { return result_.get(); }
  void stop() { thread_.request_stop(); }

 private:
  std::future<Result> result_;
  std::jthread thread_;
};

}  // namespace reelay::ui
