#pragma once

#include "pipeline/backend.hpp"
#include "pipeline/cuda/runtime.hpp"

namespace reelay::cuda {

struct EventFence final : Fence {
  Event event = make_event(false);
};

/// Makes what is put into the stream from now on wait until the frame has been filled.
inline void await_pixels(cudaStream_t stream, const Frame& frame) {
  if (!frame.filled) return;
  check(cudaStreamWaitEvent(stream, static_cast<const EventFence&>(*frame.filled).event.get()),
        "cudaStreamWaitEvent");
}

class CudaFillStream final : public FillStream {
 public:
  /// On the calling thread's device, which is that one.
  explicit CudaFillStream(int device) : device_(device) {}

  void* handle() const override { return stream_.get(); }

  std::shared_ptr<const Fence> fence() const override {
    check(cudaSetDevice(device_), "cudaSetDevice");
    auto fence = std::make_shared<EventFence>();
    check(cudaEventRecord(fence->event.get(), stream_.get()), "cudaEventRecord");
    return fence;
  }

 private:
  int device_;
  Stream stream_ = make_stream();
};

}  // namespace reelay::cuda
