#include "pipeline/backend.hpp"

#include <fmt/core.h>

namespace reelay {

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
