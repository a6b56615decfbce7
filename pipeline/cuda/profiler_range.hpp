#pragma once

// Some packagings of the toolkit leave NVTX out.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define REELAY_HAS_NVTX 1
#else
#define REELAY_HAS_NVTX 0
#endif

namespace reelay::cuda {

/// Names its own lifetime on the calling thread's timeline in Nsight Systems.
class ProfilerRange {
 public:
#if REELAY_HAS_NVTX
  explicit ProfilerRange(const char* name) { nvtxRangePushA(name); }
  ~ProfilerRange() { nvtxRangePop(); }
#else
  explicit ProfilerRange(const char* /*name*/) {}
#endif
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
};

}  // namespace reelay::cuda
