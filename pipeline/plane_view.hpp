#pragma once

#include <cstddef>
#include <span>

#include "pipeline/plan.hpp"

namespace reelay {

/// Samples in memory, with any packing, crop or turn expressed by the two strides.
struct PlaneView {
  std::byte* data = nullptr;
  std::ptrdiff_t step = 0;   ///< Bytes to the sample on the right.
  std::ptrdiff_t pitch = 0;  ///< Bytes to the sample below.
  Size size;
  Sample sample = Sample::u8;
  int shift = 0;  ///< Unused low bits.

  /// Whether a row is a plain array of values.
  bool is_contiguous() const { return step == sample_bytes(sample) && shift == 0; }
  bool operator==(const PlaneView&) const = default;
};

/// The memory that one run of a plan works on, all on the host or all on the device.
struct PlanMemory {
  FrameView input;
  std::span<const FrameView> outputs;
  std::byte* scratch = nullptr;
};

PlaneView view_of(const Plan& plan, const PlanMemory& memory, const PlaneRef& ref);
PlaneView output_view(const Plan& plan, const PlanMemory& memory, const Job& job);

}  // namespace reelay
