#include "pipeline/cuda/done_flag.hpp"

#include "pipeline/cuda/kernels/flag.hpp"

namespace reelay::cuda {

DoneFlag::DoneFlag() : memory_(allocate_pinned(sizeof(int))) { lower(); }

void DoneFlag::raise_in(cudaStream_t stream) const {
  cudaLaunchAttribute urgent{.id = cudaLaunchAttributePriority};
  urgent.val.priority = -1;
  const cudaLaunchConfig_t one_thread{
      .gridDim = 1, .blockDim = 1, .stream = stream, .attrs = &urgent, .numAttrs = 1};
  std::byte* flag = memory_.get();
  void* argument = static_cast<void*>(&flag);
  check(cudaLaunchKernelExC(&one_thread, flag_kernel(), &argument), "cudaLaunchKernelExC");
}

}  // namespace reelay::cuda
