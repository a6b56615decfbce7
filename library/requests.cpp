#include "library/processor.hpp"

#include <fmt/core.h>

#include "pipeline/pipeline.hpp"

namespace reelay {
namespace {

void require_between(std::string_view name, int value, int least, int most) {
  if (value >= least && value <= most) return;
  throw Error(Fault::usage,
              fmt::format("the option {} is {}, and must be {} to {}", name, value, least, most));
}

}  // namespace

std::shared_ptr<Backend> open_processor(const Options& options) {
  constexpr int most = 1024;
  require_between("device", options.device, 0, most);
  require_between("threads", options.threads, 0, most);
  require_between("lanes", options.lanes, 1, max_lanes);
  BackendOptions backend{.device = options.device, .threads = options.threads};
  if (options.run_on == RunOn::cuda) backend.choice = BackendChoice::cuda;
  if (options.run_on == RunOn::cpu) backend.choice = BackendChoice::cpu;
  return open_backend(backend, options.notify);
}

}  // namespace reelay
