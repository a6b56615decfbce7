#pragma once

#include <concepts>

#include "pipeline/cuda/device_math.cuh"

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

  REELAY_SAMPLE_FUNCTION Real at(Real index) const { return nearest<float>(index); }

  REELAY_SAMPLE_FUNCTION Color color_at(Real index) const {
    const auto color = nearest<float4>(index);
    return {color.x, color.y, color.z};
  }

  REELAY_SAMPLE_FUNCTION Real at_octave(Real argument) const {
    const float inside = greater(saturated(argument), Octaves::least);
    return entry<float>(__float_as_uint(inside) >> Octaves::dropped_bits, Octaves::first);
  }

  /// The bits of 2^23 + n are n more than those of 2^23.
  template <class Entry>
  REELAY_SAMPLE_FUNCTION Entry nearest(Real index) const {
    return entry<Entry>(__float_as_uint(index + 0x1p23F), __float_as_uint(0x1p23F));
  }

  /// Where the entries are numbered from `first` on. That is taken off the table's address, once for all.
  template <class Entry>
  REELAY_SAMPLE_FUNCTION Entry entry(unsigned number, std::size_t first) const {
    const float* address = nullptr;
    // In assembly, because the compiler would make four instructions of it.
    asm("mad.wide.u32 %0, %1, %2, %3;"
        : "=l"(address)
        : "r"(number), "n"(sizeof(Entry)),
          "l"(reinterpret_cast<std::size_t>(entries) - first * sizeof(Entry)));
    return __ldg(reinterpret_cast<const Entry*>(address + skipped));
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
