#pragma once

#include <atomic>
#include <memory>

#include "pipeline/backend.hpp"

namespace reelay::test {

/// Behaves like a GPU in the ways that make scheduling go wrong, and filters on the CPU.
///
/// A lane holds no frame and touches memory only when the work completes, so a buffer that is reused too
/// early gives wrong pixels. Later work completes first, but for what a handover orders. A graph replays the
/// plan that it captured, so a stale one gives wrong pixels too. Its shape is the number of stages.
class FakeGpu : public Backend {
 public:
  FakeGpu();

  std::string_view name() const override { return "cuda"; }
  std::string description() const override { return "fake GPU"; }
  std::optional<int> cuda_device() const override { return 0; }
  FramePool& host_pool() override { return host_pool_; }
  FramePool& device_pool() override { return device_pool_; }
  Frame copy(const Frame& frame, FramePool& pool) override { return pool.take_copy(frame); }
  std::unique_ptr<Lane> make_lane(bool timed) override;

  /// Counts an allocation or a call to a lane, and throws if it is number `failing_step`.
  void step();

  std::atomic<int> starts = 0;
  std::atomic<int> uploads = 0;
  std::atomic<int> jobs = 0;  ///< That have run.
  std::atomic<int> steps = 0;
  std::atomic<int> failing_step = -1;

 private:
  FramePool::Allocate allocator();

  std::shared_ptr<Backend> cpu_;
  FramePool host_pool_;
  FramePool device_pool_;
};

}  // namespace reelay::test
