#pragma once

#include <array>
#include <cstdint>

#include "filters/core/passes/color_body.hpp"
#include "filters/core/passes/mix_rule.hpp"
#include "filters/core/picture/plane_view.hpp"

// Samples on the GPU and their arithmetic.
namespace reelay::cuda {

using Real = float;
#define REELAY_SAMPLE_FUNCTION __device__ __forceinline__

REELAY_SAMPLE_FUNCTION Real splat(float value) { return value; }
REELAY_SAMPLE_FUNCTION Real mul_add(Real a, Real b, Real c) { return fmaf(a, b, c); }
REELAY_SAMPLE_FUNCTION Real lesser(Real a, Real b) { return fminf(a, b); }
REELAY_SAMPLE_FUNCTION Real greater(Real a, Real b) { return fmaxf(a, b); }
/// Floats that are not negative have the order of their bits, for which newer GPUs clamp in one instruction.
REELAY_SAMPLE_FUNCTION Real clamp_code(Real value, float max_code) {
  return __int_as_float(__vimin_s32_relu(__float_as_int(value), __float_as_int(max_code)));
}
REELAY_SAMPLE_FUNCTION Real zero_if_smaller(Real value, float magnitude) {
  return fabsf(value) < magnitude ? 0 : value;
}

REELAY_SAMPLE_FUNCTION Real magnitude(Real value) { return fabsf(value); }
REELAY_SAMPLE_FUNCTION Real choose(bool condition, Real yes, Real no) { return condition ? yes : no; }
REELAY_SAMPLE_FUNCTION Real floored(Real value) { return floorf(value); }

#include "filters/core/passes/sample_math.inl"

/// An address in global memory, `count` times `distance` bytes further on. Only from this spelling does the
/// compiler make a single instruction: it splits even `mad.wide` into two or three.
template <class Value>
__device__ __forceinline__ Value* moved(Value* from, int count, int distance) {
  Value* address = nullptr;
  asm("{ .reg .b32 low, high; mov.b64 {low, high}, %3; mad.lo.cc.s32 low, %1, %2, low;"
      "  madc.hi.s32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
      : "=l"(address)
      : "r"(count), "r"(distance), "l"(from));
  __builtin_assume(__isGlobal(address));
  return address;
}

/// Takes a value out of the registers that a warp shares, from which each multiplication by a constant would
/// copy it anew. Blocks have one row of threads, but the compiler does not know that.
__device__ __forceinline__ int own_copy(int value) { return value + static_cast<int>(threadIdx.y); }
__device__ __forceinline__ float own_copy(float value) {
  return __int_as_float(own_copy(__float_as_int(value)));
}

using Quad = std::array<float, 4>;

__device__ __forceinline__ Quad to_quad(float4 word) { return {word.x, word.y, word.z, word.w}; }
__device__ __forceinline__ float4 to_word(const Quad& quad) { return {quad[0], quad[1], quad[2], quad[3]}; }

/// Four rows of four samples.
struct Patch {
  Quad rows[4];
};

}  // namespace reelay::cuda
