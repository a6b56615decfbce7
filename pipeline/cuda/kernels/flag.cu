#include "pipeline/cuda/kernels/flag.hpp"

namespace reelay::cuda {
namespace {

__global__ void raise_flag(int* flag) { *flag = 1; }

}  // namespace

const void* flag_kernel() { return reinterpret_cast<const void*>(raise_flag); }

}  // namespace reelay::cuda
