#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include "base/handle.hpp"

// Errors and handles of the CUDA runtime.
namespace reelay::cuda {

/// What the status means for a user.
std::string explain(cudaError_t status);
/// Throws a runtime error that names the cause and the call.
void check(cudaError_t status, const char* call);

void free_device(std::byte* memory);
void free_pinned(std::byte* memory);

/// How often those two have been called, on any thread.
std::uint64_t count_of_frees();

// A failure to destroy one means a lost GPU, which another call has reported or will report.
using Stream = Handle<cudaStream_t, cudaStreamDestroy>;
using Event = Handle<cudaEvent_t, cudaEventDestroy>;
using Graph = Handle<cudaGraph_t, cudaGraphDestroy>;
using GraphExec = Handle<cudaGraphExec_t, cudaGraphExecDestroy>;
using DeviceMemory = Handle<std::byte*, free_device>;
using PinnedMemory = Handle<std::byte*, free_pinned>;

/// Makes what is put into `later` from now on wait for what is in `earlier` now.
void order(cudaStream_t earlier, const Event& event, cudaStream_t later);

// These act on the calling thread's device.
Stream make_stream();
Event make_event(bool timed);
DeviceMemory allocate_device(std::size_t bytes);
PinnedMemory allocate_pinned(std::size_t bytes);
std::size_t free_device_bytes();

/// Device memory that is kept for as long as it is about the right size, since freeing waits for the whole
/// GPU.
class DeviceBuffer {
 public:
  bool suits(std::size_t bytes) const;
  /// Unless the size `suits`, earlier contents and addresses are lost. New memory is zeroed in `stream`.
  std::byte* reserve(std::size_t bytes, cudaStream_t stream);

 private:
  static constexpr std::size_t granule = 1 << 20;

  DeviceMemory memory_;
  std::size_t capacity_ = 0;
};

}  // namespace reelay::cuda
