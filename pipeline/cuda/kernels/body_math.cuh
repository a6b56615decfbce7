#pragma once

#include <concepts>

#include "pipeline/cuda/kernels/device_math.cuh"

// What bodies see on the GPU, beyond the arithmetic that all kernels have.
namespace reelay::cuda {

REELAY_SAMPLE_FUNCTION Real square_root(Real value) { return sqrtf(value); }
REELAY_SAMPLE_FUNCTION Real saturated(Real value) { return __saturatef(value); }
REELAY_SAMPLE_FUNCTION bool either(bool one, bool other) { return one || other; }
REELAY_SAMPLE_FUNCTION bool any(bool condition) { return condition; }

/// Rounded as a division is, by Newton's method, but without the branch that extreme numbers would need.
REELAY_SAMPLE_FUNCTION Real quotient(Real dividend, Real divisor) {
  float inverse = 0;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(divisor));
  inverse = fmaf(inverse, fmaf(-divisor, inverse, 1), inverse);
  const float estimate = dividend * inverse;
  return fmaf(inverse, fmaf(-divisor, estimate, dividend), estimate);
}

/// As filters/core/passes/color_body.hpp describes it.
struct Table {
  REELAY_SAMPLE_FUNCTION Table from(int first) const { return {entries, skipped + first}; }

  REELAY_SAMPLE_FUNCTION Real at(Real index) const { return entry_at(index + whole_origin); }

  REELAY_SAMPLE_FUNCTION Real entry_at(Real place) const { return at_whole<float>(place); }

  REELAY_SAMPLE_FUNCTION Color color_at(Real place) const {
    const auto color = at_whole<float4>(place);
    return {color.x, color.y, color.z};
  }

  REELAY_SAMPLE_FUNCTION Real at_octave(Real argument) const {
    const float inside = greater(saturated(argument), Octaves::least);
    return entry<float>(static_cast<int>(__float_as_uint(inside) >> Octaves::dropped_bits), Octaves::first);
  }

  template <class Entry>
  REELAY_SAMPLE_FUNCTION Entry at_whole(Real place) const {
    return entry<Entry>(__float_as_int(place), __float_as_int(whole_origin));
  }

  /// Where the entries are numbered from `first` on. That is taken off the table's address, once for all.
  template <class Entry>
  REELAY_SAMPLE_FUNCTION Entry entry(int number, std::size_t first) const {
    const auto* zeroth =
        reinterpret_cast<const float*>(reinterpret_cast<std::size_t>(entries) - first * sizeof(Entry));
    return __ldg(reinterpret_cast<const Entry*>(moved(zeroth, number, sizeof(Entry)) + skipped));
  }

  const float* entries;
  int skipped = 0;  ///< Kept apart, so that a constant ends in the load's own offset.
};

namespace quads {

namespace single = cuda;
#define REELAY_UNROLL _Pragma("unroll")
#include "pipeline/quad_math.inl"

}  // namespace quads
}  // namespace reelay::cuda
