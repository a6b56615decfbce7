#pragma once

#include <cstdint>

#include "filters/color/rgb_coding.hpp"
#include "filters/core/passes/mix_rule.hpp"
#include "filters/core/picture/plane_view.hpp"

// Samples on the GPU: their arithmetic, and how four of a row at a time are read and written.
namespace reelay::cuda {

using Real = float;
#define REELAY_SAMPLE_FUNCTION __device__ __forceinline__

REELAY_SAMPLE_FUNCTION Real splat(float value) { return value; }
REELAY_SAMPLE_FUNCTION Real mul_add(Real a, Real b, Real c) { return fmaf(a, b, c); }
REELAY_SAMPLE_FUNCTION Real lesser(Real a, Real b) { return fminf(a, b); }
REELAY_SAMPLE_FUNCTION Real greater(Real a, Real b) { return fmaxf(a, b); }
REELAY_SAMPLE_FUNCTION Real zero_if_smaller(Real value, float magnitude) {
  return fabsf(value) < magnitude ? 0 : value;
}

REELAY_SAMPLE_FUNCTION Real magnitude(Real value) { return fabsf(value); }
REELAY_SAMPLE_FUNCTION Real square_root(Real value) { return sqrtf(value); }
REELAY_SAMPLE_FUNCTION Real floored(Real value) { return floorf(value); }
REELAY_SAMPLE_FUNCTION Real choose(bool condition, Real yes, Real no) { return condition ? yes : no; }

#include "filters/core/passes/sample_math.inl"

struct Quad {
  float values[4];
  __device__ float& operator[](int i) { return values[i]; }
  __device__ float operator[](int i) const { return values[i]; }
};

__device__ __forceinline__ Quad to_quad(float4 word) { return {word.x, word.y, word.z, word.w}; }
__device__ __forceinline__ float4 to_word(const Quad& quad) { return {quad[0], quad[1], quad[2], quad[3]}; }

/// Four rows of four samples.
struct Patch {
  Quad rows[4];
};

/// Calls `visit` with a value of the type that holds such a sample.
template <class Visit>
__device__ __forceinline__ void with_sample_type(Sample sample, Visit visit) {
  if (sample == Sample::u8) {
    visit(std::uint8_t{});
  } else if (sample == Sample::u16) {
    visit(std::uint16_t{});
  } else {
    visit(float{});
  }
}

/// Whether the four samples from column `x` on can be moved as one word, in any row.
template <class Stored>
__device__ __forceinline__ bool is_one_word(const PlaneView& view, int x) {
  const auto address =
      static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(view.data) + x * sizeof(Stored));
  return view.step == sizeof(Stored) && x >= 0 && x + 4 <= view.size.width &&
         (address | view.pitch) % (4 * sizeof(Stored)) == 0;
}

/// A code's bits, taken as a float, are that code times 2^-149. The GPU multiplies such subnormal numbers
/// exactly and at full speed, so scaled weights can stand in for a conversion.
__device__ __forceinline__ float as_subnormal(unsigned word, unsigned bytes) {
  return __uint_as_float(__byte_perm(word, 0, bytes));
}

template <class Stored>
__device__ __forceinline__ Quad load_raw_word(const std::byte* from) {
  if constexpr (sizeof(Stored) == 1) {
    const unsigned word = __ldg(reinterpret_cast<const unsigned*>(from));
    return {as_subnormal(word, 0x4440), as_subnormal(word, 0x4441), as_subnormal(word, 0x4442),
            as_subnormal(word, 0x4443)};
  } else if constexpr (sizeof(Stored) == 2) {
    const uint2 word = __ldg(reinterpret_cast<const uint2*>(from));
    return {as_subnormal(word.x, 0x4410), as_subnormal(word.x, 0x4432), as_subnormal(word.y, 0x4410),
            as_subnormal(word.y, 0x4432)};
  } else {
    return to_quad(__ldg(reinterpret_cast<const float4*>(from)));
  }
}

/// Calls `visit` with an address in row 0, and the fastest function that reads the four samples from column
/// `x` on, given that address in any row. Columns beyond the plane repeat its edge. Codes come as subnormal
/// numbers, floats as they are.
template <class Visit>
__device__ __forceinline__ void with_raw_reader(const PlaneView& view, int x, Visit visit) {
  with_sample_type(view.sample, [&]<class Stored>(Stored) {
    if (is_one_word<Stored>(view, x) && view.shift == 0) {
      visit(view.data + x * sizeof(Stored), [](const std::byte* row) { return load_raw_word<Stored>(row); });
      return;
    }
    int offsets[4];
    for (int i = 0; i < 4; ++i) offsets[i] = min(max(x + i, 0), view.size.width - 1);
    const std::byte* top = view.at(offsets[0], 0);
    for (int i = 3; i >= 0; --i) offsets[i] = (offsets[i] - offsets[0]) * view.step;
    visit(top, [=, shift = view.shift](const std::byte* row) {
      Quad quad;
      for (int i = 0; i < 4; ++i) {
        const Stored sample = __ldg(reinterpret_cast<const Stored*>(row + offsets[i]));
        if constexpr (sizeof(Stored) == 4) {
          quad[i] = sample;
        } else {
          quad[i] = __uint_as_float(sizeof(Stored) == 1 ? sample : sample >> shift);
        }
      }
      return quad;
    });
  });
}

/// The nearest code is the second byte of the result for 8 bits, and its low half for 16.
template <class Stored>
__device__ __forceinline__ unsigned rounded_bits(float value) {
  return __float_as_uint(sizeof(Stored) == 1 ? __fadd_rd(value, 0x1p15F + 0.5F)
                                             : __fadd_rd(__fadd_rd(value, 0.5F), 0x1p23F));
}

template <class Stored>
__device__ __forceinline__ void store_sample(float value, std::byte* to, int shift) {
  const unsigned bits = rounded_bits<Stored>(value);
  const auto code = static_cast<Stored>(sizeof(Stored) == 1 ? bits >> 8 : bits << shift);
  *reinterpret_cast<Stored*>(to) = sizeof(Stored) == 4 ? static_cast<Stored>(value) : code;
}

template <class Stored>
__device__ __forceinline__ void store_word(const Quad& quad, std::byte* to, int shift) {
  if constexpr (sizeof(Stored) == 4) {
    *reinterpret_cast<float4*>(to) = to_word(quad);
  } else {
    constexpr unsigned codes = sizeof(Stored) == 1 ? 0x0051 : 0x5410;
    const unsigned low = __byte_perm(rounded_bits<Stored>(quad[0]), rounded_bits<Stored>(quad[1]), codes);
    const unsigned high = __byte_perm(rounded_bits<Stored>(quad[2]), rounded_bits<Stored>(quad[3]), codes);
    if constexpr (sizeof(Stored) == 1) {
      *reinterpret_cast<unsigned*>(to) = __byte_perm(low, high, 0x5410);
    } else {
      *reinterpret_cast<uint2*>(to) = {low << shift, high << shift};
    }
  }
}

/// Calls `visit` with the fastest function that writes the four samples from column `x` on, given the first
/// one's address. That rounds to nearest, and leaves out columns beyond the plane. The values are within the
/// code range.
template <class Visit>
__device__ __forceinline__ void with_writer(const PlaneView& view, int x, Visit visit) {
  with_sample_type(view.sample, [&]<class Stored>(Stored) {
    const int shift = view.shift;
    if (is_one_word<Stored>(view, x)) {
      visit([=](std::byte* first, const Quad& quad) { store_word<Stored>(quad, first, shift); });
      return;
    }
    visit([=, step = view.step, count = view.size.width - x](std::byte* first, const Quad& quad) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (i < count) store_sample<Stored>(quad[i], first + i * step, shift);
      }
    });
  });
}

}  // namespace reelay::cuda
