#pragma once

namespace reelay::cuda {

/// For one thread. It sets the `int` that its parameter points to.
const void* flag_kernel();

}  // namespace reelay::cuda
