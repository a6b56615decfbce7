#pragma once

#include <optional>
#include <span>

#include "pipeline/cuda/kernels/batch_resize_kernel.hpp"
#include "pipeline/cuda/runtime.hpp"
#include "pipeline/work.hpp"

namespace reelay::cuda {

/// A shortcut for what feeds most networks: 8-bit pictures that are resized, perhaps after a crop, and
/// written as any samples. A whole batch is one kernel, which gives the bits of the plan's own launches.
class BatchResize {
 public:
  /// Nothing if the plan does anything else. Its weights are uploaded in `stream`.
  static std::optional<BatchResize> of(const Plan& plan, cudaStream_t stream);

  /// As `StreamLane::run`, for two runs of that plan or more.
  void launch(std::span<const Work> runs, cudaStream_t stream) const;

 private:
  struct Component {
    const Job* resizes = nullptr;
    const Job* writes = nullptr;  ///< Null if the other job writes the output itself.
  };

  static std::vector<Component> components_of(const Plan& plan);
  BatchAxis upload(const AxisWeights& axis, cudaStream_t stream);

  std::vector<Component> components_;
  std::vector<DeviceMemory> tables_;
  BatchResizeLaunch launch_;
  std::size_t shared_bytes_ = 0;
};

}  // namespace reelay::cuda
