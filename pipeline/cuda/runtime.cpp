#include "pipeline/cuda/runtime.hpp"

#include <fmt/core.h>

#include <atomic>

#include "base/error.hpp"
#include "filters/core/picture/geometry.hpp"

namespace reelay::cuda {
namespace {

std::string driver_problem() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return "no NVIDIA driver is installed";
  return fmt::format("the NVIDIA driver is too old: it supports CUDA {}.{}, and this build needs {}.{}",
                     driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

std::atomic<std::uint64_t> frees = 0;

}  // namespace

std::string explain(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation:
      return "the GPU or pinned memory is full; fewer lanes or a smaller size need less";
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion: return driver_problem();
    case cudaErrorNoDevice: return "no NVIDIA GPU was found";
    case cudaErrorNoKernelImageForDevice:
      return "this build has no code for the GPU, which must be Turing or later";
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorMisalignedAddress:
    case cudaErrorECCUncorrectable:
    case cudaErrorLaunchFailure:
      return fmt::format("the GPU is lost until the program restarts: {}", cudaGetErrorString(status));
    default: return fmt::format("the GPU failed: {}", cudaGetErrorString(status));
  }
}

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise it would also fail the next call that looks.
  throw Error(Fault::runtime, fmt::format("{} ({} in {})", explain(status), cudaGetErrorName(status), call));
}

// The count rises first, so that it has risen by the time the address is given out again.

void free_device(std::byte* memory) {
  ++frees;
  cudaFree(memory);
}

void free_pinned(std::byte* memory) {
  ++frees;
  cudaFreeHost(memory);
}

std::uint64_t count_of_frees() { return frees; }

void order(cudaStream_t earlier, const Event& event, cudaStream_t later) {
  check(cudaEventRecord(event.get(), earlier), "cudaEventRecord");
  check(cudaStreamWaitEvent(later, event.get(), 0), "cudaStreamWaitEvent");
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
  return Stream(stream);
}

Event make_event(bool timed) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, timed ? cudaEventDefault : cudaEventDisableTiming),
        "cudaEventCreateWithFlags");
  return Event(event);
}

DeviceMemory allocate_device(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "cudaMalloc");
  return DeviceMemory(static_cast<std::byte*>(memory));
}

PinnedMemory allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable), "cudaHostAlloc");
  return PinnedMemory(static_cast<std::byte*>(memory));
}

std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return free;
}

bool DeviceBuffer::suits(std::size_t bytes) const {
  return bytes <= capacity_ && capacity_ <= 4 * bytes + 16 * granule;
}

std::byte* DeviceBuffer::reserve(std::size_t bytes, cudaStream_t stream) {
  if (!suits(bytes)) {
    memory_.reset();
    capacity_ = 0;
    if (bytes == 0) return nullptr;
    memory_ = allocate_device(round_up(bytes, granule));
    capacity_ = round_up(bytes, granule);
    check(cudaMemsetAsync(memory_.get(), 0, capacity_, stream), "cudaMemsetAsync");
  }
  return memory_.get();
}

}  // namespace reelay::cuda
