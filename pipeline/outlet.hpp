#pragma once

#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "pipeline/endpoints.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay {

/// A sink with its queue and its thread.
class Outlet {
 public:
  using FailureHandler = std::function<void(std::exception_ptr)>;

  /// `on_failure` hears of an essential sink's failure, on the sink's thread.
  Outlet(std::shared_ptr<Sink> sink, FailureHandler on_failure);

  const Sink& sink() const { return *sink_; }
  const SinkTraits& traits() const { return traits_; }
  /// Ready when the sink has finished, failed or been abandoned.
  const std::shared_future<void>& ended() const { return ended_; }
  bool has_ended() const;

  /// For the planner. The request must not outlive the outlet.
  OutputRequest request();
  /// A sink that has ended ignores the frame.
  void push(Frame frame) { queue_.push(std::move(frame)); }
  /// The sink writes what is queued and finishes.
  void close() { queue_.close(); }
  /// The sink stops without finishing, and `ended` holds `reason`. The first reason counts.
  void abandon(std::exception_ptr reason);

 private:
  void write_frames();
  std::exception_ptr failure();

  std::shared_ptr<Sink> sink_;
  SinkTraits traits_;
  FailureHandler on_failure_;
  Channel<Frame> queue_;
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::promise<void> end_;
  std::shared_future<void> ended_;
  std::jthread thread_;  // Joined on destruction, so the queue must be closed by then.
};

}  // namespace reelay
