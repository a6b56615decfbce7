#pragma once

#include <atomic>

#include "pipeline/cuda/runtime.hpp"

namespace reelay::cuda {

/// A word in host memory, which a graph's last node sets. Hearing from the driver that a stream is done costs
/// the host a fifth of what it spends on a frame.
class DoneFlag {
 public:
  DoneFlag();

  /// For a capture. The node needs its priority, or it would wait behind the blocks of other lanes.
  void raise_in(cudaStream_t stream) const;
  /// While no graph that raises it is in flight.
  void lower() const { word().store(0, std::memory_order_relaxed); }
  bool is_raised() const { return word().load(std::memory_order_acquire) != 0; }

 private:
  std::atomic_ref<int> word() const { return std::atomic_ref(*reinterpret_cast<int*>(memory_.get())); }

  PinnedMemory memory_;
};

}  // namespace reelay::cuda
