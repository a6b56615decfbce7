#include "pipeline/backend.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/cuda/cuda_lane.hpp"
#include "pipeline/cuda/cuda_stream_lane.hpp"
#include "pipeline/cuda/fill_stream.hpp"
#include "pipeline/cuda/kernels/kernel.hpp"
#include "pipeline/cuda/runtime.hpp"

namespace reelay {
namespace {

using cuda::check;

template <auto allocate>
FramePool::Allocate on_device(int device) {
  return [device](std::size_t bytes) -> std::shared_ptr<std::byte> {
    check(cudaSetDevice(device), "cudaSetDevice");
    return allocate(bytes);
  };
}

cudaDeviceProp properties_of(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
  return properties;
}

class CudaBackend : public Backend {
 public:
  CudaBackend(int device, const cudaDeviceProp& properties, std::size_t most_shared_memory)
      : device_(device),
        name_(properties.name),
        shared_memory_(std::min(properties.sharedMemPerMultiprocessor, most_shared_memory)),
        host_pool_(Memory::pinned, on_device<cuda::allocate_pinned>(device)),
        device_pool_(Memory::device, on_device<cuda::allocate_device>(device)) {
    check(cudaSetDevice(device), "cudaSetDevice");
    // Waiting threads sleep. FFmpeg also shares the primary context only if it has exactly this flag.
    check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "cudaSetDeviceFlags");
    // This loads the kernels too, and so fails on a GPU that cannot run them.
    using enum cuda::KernelVariant;
    for (const cuda::KernelVariant variant : {resample_only, usual, no_resample, whole, blend}) {
      check(cudaFuncSetAttribute(cuda::tile_kernel(variant), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(properties.sharedMemPerBlockOptin)),
            "cudaFuncSetAttribute");
    }
  }

  std::string_view name() const override { return "cuda"; }
  std::string description() const override { return name_; }
  std::optional<int> cuda_device() const override { return device_; }
  FramePool& host_pool() override { return host_pool_; }
  FramePool& device_pool() override { return device_pool_; }

  Frame copy(const Frame& frame, FramePool& pool) override {
    const bool upwards =
        std::ranges::any_of(frame.view.pitch, [](std::ptrdiff_t pitch) { return pitch < 0; });
    if (frame.memory == Memory::device) return copy_by_gpu(frame, pool);
    if (pool.memory() != Memory::device) return pool.take_copy(frame);
    return copy_by_gpu(upwards ? host_pool_.take_copy(frame) : frame, pool);
  }

  void copy_bytes(void* to, const void* from, std::size_t bytes) override {
    check(cudaSetDevice(device_), "cudaSetDevice");
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "cudaMemcpyAsync");
    check(cudaStreamSynchronize(cudaStreamPerThread), "cudaStreamSynchronize");
  }

  void wait_until_idle() override {
    check(cudaSetDevice(device_), "cudaSetDevice");
    check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  }

  std::unique_ptr<StreamLane> make_stream_lane() override {
    return cuda::make_cuda_stream_lane(device_, shared_memory_);
  }

  std::unique_ptr<FillStream> make_fill_stream() override {
    check(cudaSetDevice(device_), "cudaSetDevice");
    return std::make_unique<cuda::CudaFillStream>(device_);
  }

  std::unique_ptr<Lane> make_lane(bool timed) override {
    return cuda::make_cuda_lane(device_, shared_memory_, timed);
  }

 private:
  Frame copy_by_gpu(const Frame& frame, FramePool& pool) const {
    Frame result = pool.take_frame_like(frame);
    check(cudaSetDevice(device_), "cudaSetDevice");
    cuda::await_pixels(cudaStreamPerThread, frame);
    cudaError_t status = cudaSuccess;
    for (int plane = 0; plane < plane_count(frame.format.pixels) && status == cudaSuccess; ++plane) {
      const PlaneExtent extent = plane_extent(frame.format, plane);
      status = cudaMemcpy2DAsync(result.view.data[plane], result.view.pitch[plane], frame.view.data[plane],
                                 frame.view.pitch[plane], extent.row_bytes, extent.rows, cudaMemcpyDefault,
                                 cudaStreamPerThread);
    }
    // Before any throw, since earlier planes may still be on their way into the result.
    check(cudaStreamSynchronize(cudaStreamPerThread), "cudaStreamSynchronize");
    check(status, "cudaMemcpy2DAsync");
    return result;
  }

  int device_;
  std::string name_;
  std::size_t shared_memory_;
  FramePool host_pool_;
  FramePool device_pool_;
};

int count_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  cudaGetLastError();
  throw Error(Fault::runtime, cuda::explain(status == cudaSuccess ? cudaErrorNoDevice : status));
}

}  // namespace

GpuSurvey survey_gpus() {
  GpuSurvey survey;
  try {
    const int count = count_gpus();
    for (int device = 0; device < count; ++device) {
      const cudaDeviceProp properties = properties_of(device);
      survey.gpus.push_back(
          {device, properties.name, properties.major, properties.minor, properties.totalGlobalMem});
    }
  } catch (const Error& error) {
    survey = {.why_none = error.what()};
  }
  return survey;
}

std::optional<std::string> cuda_runtime_version() {
  return fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

std::shared_ptr<Backend> make_cuda_backend(int device, std::size_t most_shared_memory) {
  const int count = count_gpus();
  if (device >= count)
    throw Error(Fault::usage, fmt::format("there is no GPU {}: the last is {}", device, count - 1));
  return std::make_shared<CudaBackend>(device, properties_of(device), most_shared_memory);
}

}  // namespace reelay
