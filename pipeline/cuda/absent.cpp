// Takes the place of this folder in a build without the CUDA Toolkit.

#include "pipeline/backend.hpp"

namespace reelay {

GpuSurvey survey_gpus() { return {.why_none = "this build has no CUDA support"}; }

std::optional<std::string> cuda_runtime_version() { return std::nullopt; }

std::shared_ptr<Backend> make_cuda_backend(int /*device*/, std::size_t /*most_shared_memory*/) {
  throw Error(Fault::runtime, survey_gpus().why_none);
}

}  // namespace reelay
