#pragma once

#include <cstdint>

#include "filters/mix_rule.hpp"
#include "filters/plane_view.hpp"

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

#include "filters/sample_math.inl"

struct alignas(16) Quad {
  float values[4];
  __device__ float& operator[](int i) { return values[i]; }
  __device__ float operator[](int i) const { return values[i]; }
};

// The low bits of 2^23 + n are n. Going through that is several times as fast as the conversion instructions.
constexpr float two_to_23 = 8388608;
constexpr unsigned two_to_23_bits = 0x4B000000;

/// `selector` picks the bytes of the code from `word`, as for `__byte_perm`.
__device__ __forceinline__ float code_in(unsigned word, unsigned selector) {
  return __uint_as_float(__byte_perm(word, two_to_23_bits, selector)) - two_to_23;
}

/// Its low 16 bits are the nearest code.
__device__ __forceinline__ unsigned rounded_code(float value) {
  return __float_as_uint(__fadd_rd(value + 0.5F, two_to_23));
}

/// Whether the four samples from column `x` on can be moved as one word, in any row.
template <class Stored>
__device__ __forceinline__ bool is_one_word(const PlaneView& view, int x) {
  const auto address =
      static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(view.data)) + x * sizeof(Stored);
  return view.step == sizeof(Stored) && x >= 0 && x + 4 <= view.size.width &&
         (address | static_cast<unsigned>(view.pitch)) % (4 * sizeof(Stored)) == 0;
}

template <class Stored>
__device__ __forceinline__ Quad load_word(const std::byte* from, int shift) {
  if constexpr (sizeof(Stored) == 1) {
    const unsigned word = __ldg(reinterpret_cast<const unsigned*>(from));
    return {code_in(word, 0x7440), code_in(word, 0x7441), code_in(word, 0x7442), code_in(word, 0x7443)};
  } else if constexpr (sizeof(Stored) == 2) {
    const uint2 word = __ldg(reinterpret_cast<const uint2*>(from));
    const unsigned mask = (0xFFFFU >> shift) * 0x10001U;
    const unsigned low = word.x >> shift & mask;
    const unsigned high = word.y >> shift & mask;
    return {code_in(low, 0x7410), code_in(low, 0x7432), code_in(high, 0x7410), code_in(high, 0x7432)};
  } else {
    const float4 word = __ldg(reinterpret_cast<const float4*>(from));
    return {word.x, word.y, word.z, word.w};
  }
}

template <class Stored>
__device__ __forceinline__ float load_sample(const std::byte* from, int shift) {
  const Stored sample = __ldg(reinterpret_cast<const Stored*>(from));
  if constexpr (sizeof(Stored) == 4) {
    return sample;
  } else {
    return __uint_as_float(two_to_23_bits | (sizeof(Stored) == 1 ? sample : sample >> shift)) - two_to_23;
  }
}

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

/// Calls `visit` with the fastest function that reads four samples from column `x` on, given the start of a
/// row. Columns beyond the plane repeat its edge.
template <class Visit>
__device__ __forceinline__ void with_quad_reader(const PlaneView& view, int x, Visit visit) {
  const int shift = view.shift;
  with_sample_type(view.sample, [&]<class Stored>(Stored) {
    if (is_one_word<Stored>(view, x)) {
      visit([=](const std::byte* row) { return load_word<Stored>(row + x * sizeof(Stored), shift); });
      return;
    }
    std::ptrdiff_t offsets[4];
    for (int i = 0; i < 4; ++i) offsets[i] = min(max(x + i, 0), view.size.width - 1) * view.step;
    visit([=](const std::byte* row) {
      Quad quad;
      for (int i = 0; i < 4; ++i) quad[i] = load_sample<Stored>(row + offsets[i], shift);
      return quad;
    });
  });
}

/// Four rows of four samples.
struct Patch {
  Quad rows[4];
};

/// Samples beyond the plane repeat its edge.
__device__ __forceinline__ Patch load_patch(const PlaneView& view, int x, int y) {
  Patch patch;
  with_quad_reader(view, x, [&](auto read) {
    for (int row = 0; row < 4; ++row)
      patch.rows[row] = read(view.at(0, min(max(y + row, 0), view.size.height - 1)));
  });
  return patch;
}

template <class Stored>
__device__ __forceinline__ void store_word(const Quad& quad, std::byte* to, int shift) {
  if constexpr (sizeof(Stored) == 4) {
    *reinterpret_cast<Quad*>(to) = quad;
  } else {
    const unsigned low = __byte_perm(rounded_code(quad[0]), rounded_code(quad[1]), 0x5410);
    const unsigned high = __byte_perm(rounded_code(quad[2]), rounded_code(quad[3]), 0x5410);
    if constexpr (sizeof(Stored) == 1) {
      *reinterpret_cast<unsigned*>(to) = __byte_perm(low, high, 0x6420);
    } else {
      *reinterpret_cast<uint2*>(to) = {low << shift, high << shift};
    }
  }
}

/// Rounds to nearest, and leaves out what lies beyond the plane. The values are within the code range.
__device__ __forceinline__ void store_patch(const Patch& patch, const PlaneView& view, int x, int y) {
  with_sample_type(view.sample, [&]<class Stored>(Stored) {
    std::byte* to = view.at(x, y);
    const bool one_word = is_one_word<Stored>(view, x);
#pragma unroll
    for (int row = 0; row < 4; ++row, to += view.pitch) {
      if (y + row >= view.size.height) return;
      if (one_word) {
        store_word<Stored>(patch.rows[row], to, view.shift);
        continue;
      }
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (x + i >= view.size.width) break;
        const float value = patch.rows[row][i];
        *reinterpret_cast<Stored*>(to + i * view.step) =
            sizeof(Stored) == 4 ? static_cast<Stored>(value)
                                : static_cast<Stored>(rounded_code(value) << view.shift);
      }
    }
  });
}

}  // namespace reelay::cuda
