#pragma once

#include <span>

#include "pipeline/work.hpp"

struct CUstream_st;

namespace reelay {

/// Filters batches of device frames within a caller's CUDA stream. For one thread at a time. Like a `Lane`,
/// it waits for its work when it is destroyed, and is fit for nothing else once it has thrown a runtime
/// error.
class StreamLane {
 public:
  virtual ~StreamLane() = default;

  virtual bool is_being_captured(CUstream_st* stream) const = 0;

  /// Puts runs of one plan after all that is in the stream, and before all that is put there later. Each
  /// picture's runs end with one that delivers, and read nothing of another picture's. The pictures lie
  /// evenly spaced in memory, as do their results.
  ///
  /// It waits on the host only for a new plan, or where a further picture has a new frame. In a capture, the
  /// plan must be that of the last call, and no further picture may have one.
  virtual void run(std::span<const Work> runs, CUstream_st* stream) = 0;
};

}  // namespace reelay
