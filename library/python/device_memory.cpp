#include "library/python/device_memory.hpp"

#include <unistd.h>

#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace reelay::python {
namespace {

/// So many results, or bytes of them, share one wait for the GPU.
constexpr std::size_t most_released = 128;
constexpr std::size_t most_released_bytes = std::size_t{256} << 20;

struct Gpu {
  std::shared_ptr<Backend> backend;
  std::mutex mutex;
  std::vector<std::shared_ptr<std::byte>> released;
  std::size_t released_bytes = 0;
};

Gpu& state_of(int device) {
  // Never destroyed, since arrays may outlive everything else.
  static auto& mutex = *new std::mutex;
  static auto& gpus = *new std::map<std::pair<pid_t, int>, Gpu>;
  const std::scoped_lock lock(mutex);
  Gpu& state = gpus[{getpid(), device}];
  if (!state.backend) state.backend = make_cuda_backend(device);
  return state;
}

void reclaim_if_due(Gpu& state) {
  std::unique_lock lock(state.mutex);
  if (state.released.size() < most_released && state.released_bytes < most_released_bytes) return;
  const std::vector<std::shared_ptr<std::byte>> reclaimed = std::exchange(state.released, {});
  state.released_bytes = 0;
  lock.unlock();
  state.backend->wait_until_idle();
}

}  // namespace

Backend& gpu(int device) { return *state_of(device).backend; }

std::shared_ptr<std::byte> allocate_result(int device, std::size_t bytes) {
  Gpu& state = state_of(device);
  reclaim_if_due(state);
  const std::shared_ptr<std::byte> buffer =
      state.backend->device_pool().take_buffer(std::max<std::size_t>(bytes, 1));
  return {buffer.get(), [&state, buffer, bytes](std::byte*) {
            const std::scoped_lock lock(state.mutex);
            state.released.push_back(buffer);
            state.released_bytes += bytes;
          }};
}

}  // namespace reelay::python
