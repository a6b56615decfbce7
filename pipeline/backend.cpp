#include "pipeline/backend.hpp"

#include <fmt/core.h>

#include <thread>

#include "pipeline/stream_lane.hpp"

namespace reelay {
namespace {

[[noreturn]] void refuse_device_memory() {
  throw Error(Fault::usage, "device memory needs a GPU, and the filters run on the CPU");
}

}  // namespace

void Backend::copy_bytes(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) {
  refuse_device_memory();
}

std::unique_ptr<StreamLane> Backend::make_stream_lane() { refuse_device_memory(); }

int Backend::spare_cores() const { return static_cast<int>(std::thread::hardware_concurrency()) - 1; }

std::shared_ptr<Backend> open_backend(const BackendOptions& options, const Notify& notify) {
  if (options.choice == BackendChoice::cpu) return make_cpu_backend(options.threads);
  if (options.choice == BackendChoice::cuda)
    return make_cuda_backend(options.device, options.most_shared_memory);

  std::shared_ptr<Backend> backend;
  std::string line;
  try {
    backend = make_cuda_backend(options.device, options.most_shared_memory);
    line = fmt::format("using CUDA: found a working GPU ({})", backend->description());
  } catch (const Error& error) {
    if (error.fault() == Fault::usage) throw;
    backend = make_cpu_backend(options.threads);
    line = fmt::format("using the CPU ({}): {}", backend->description(), error.what());
  }
  if (notify) notify(line);
  return backend;
}

}  // namespace reelay
