#pragma once

#include "pipeline/cuda/device_math.cuh"

// How four samples of a row at a time are read and written.
namespace reelay::cuda {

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

/// How a reader gives codes. A code's bits, taken as a float, are that code times 2^-149. The GPU multiplies
/// such subnormal numbers exactly and at full speed, so scaled weights can stand in for a conversion.
enum class Codes { whole, subnormal };

/// Turns bits of words into floats. A whole code is put below the bits of 2^23, which is then taken off.
template <Codes As>
struct Unpack {
  static constexpr unsigned high_bits = As == Codes::whole ? 0x4B00'0000 : 0;

  static __device__ float finished(unsigned bits) {
    return As == Codes::whole ? __uint_as_float(bits) - 0x1p23F : __uint_as_float(bits);
  }
  static __device__ float code(unsigned value) { return finished(value | high_bits); }
  static __device__ float byte(unsigned word, unsigned index) {
    return finished(__byte_perm(word, high_bits, 0x7440 + index));
  }
  static __device__ float half(unsigned word, unsigned index) {
    return finished(__byte_perm(word, high_bits, 0x7410 + 0x22 * index));
  }
};

template <class Word>
__device__ __forceinline__ Word load_word(const std::byte* from) {
  return __ldg(reinterpret_cast<const Word*>(from));
}

/// As `with_reader`, where the four samples lie in one aligned word: alone, or in turns with those of another
/// plane, as NV12's chroma does. Says whether they do.
template <Codes As, class Stored, class Visit>
__device__ __forceinline__ bool with_word_reader(const PlaneView& view, int x, Visit visit) {
  using To = Unpack<As>;
  constexpr unsigned size = sizeof(Stored);
  const unsigned shift = view.shift;
  if (is_one_word<Stored>(view, x)) {
    const std::byte* top = view.data + x * size;
    if constexpr (size == 4) {
      visit(top, [](const std::byte* row) { return to_quad(load_word<float4>(row)); });
    } else if constexpr (size == 1) {
      visit(top, [](const std::byte* row) {
        const auto word = load_word<unsigned>(row);
        return Quad{To::byte(word, 0), To::byte(word, 1), To::byte(word, 2), To::byte(word, 3)};
      });
    } else if (shift == 0) {
      visit(top, [](const std::byte* row) {
        const auto word = load_word<uint2>(row);
        return Quad{To::half(word.x, 0), To::half(word.x, 1), To::half(word.y, 0), To::half(word.y, 1)};
      });
    } else {
      visit(top, [=](const std::byte* row) {
        const auto word = load_word<uint2>(row);
        return Quad{To::code((word.x & 0xFFFF) >> shift), To::code(word.x >> (16 + shift)),
                    To::code((word.y & 0xFFFF) >> shift), To::code(word.y >> (16 + shift))};
      });
    }
    return true;
  }
  if constexpr (size < 4) {
    const auto address = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(view.data)) + 2 * size * x;
    const unsigned turn = address / size % 2;
    if (view.step != 2 * size || x < 0 || x + 4 > view.size.width ||
        ((address - turn * size) | view.pitch) % (8 * size) != 0) {
      return false;
    }
    visit(view.data + size * (2 * x) - size * turn, [=](const std::byte* row) {
      if constexpr (size == 1) {
        const auto word = load_word<uint2>(row);
        return Quad{To::byte(word.x, turn), To::byte(word.x, turn + 2), To::byte(word.y, turn),
                    To::byte(word.y, turn + 2)};
      } else {
        const auto word = load_word<uint4>(row);
        const auto code = [=](unsigned pair) {
          return To::code(pair >> (16 * turn + shift) & 0xFFFFU >> shift);
        };
        return Quad{code(word.x), code(word.y), code(word.z), code(word.w)};
      }
    });
    return true;
  } else {
    return false;
  }
}

/// Calls `visit` with an address in row 0, and the fastest function that reads the four samples from column
/// `x` on, given that address in any row. Columns beyond the plane repeat its edge. Floats come as they are.
template <Codes As, class Visit>
__device__ __forceinline__ void with_reader(const PlaneView& view, int x, Visit visit) {
  with_sample_type(view.sample, [&]<class Stored>(Stored) {
    if (with_word_reader<As, Stored>(view, x, visit)) return;
    int offsets[4];
    for (int i = 0; i < 4; ++i) offsets[i] = min(max(x + i, 0), view.size.width - 1);
    const std::byte* top = view.at(offsets[0], 0);
    for (int i = 3; i >= 0; --i) offsets[i] = (offsets[i] - offsets[0]) * view.step;
    visit(top, [=, shift = view.shift](const std::byte* row) {
      Quad quad;
      for (int i = 0; i < 4; ++i) {
        const auto sample = load_word<Stored>(row + offsets[i]);
        if constexpr (sizeof(Stored) == 4) {
          quad[i] = sample;
        } else {
          quad[i] = Unpack<As>::code(sizeof(Stored) == 1 ? sample : sample >> shift);
        }
      }
      return quad;
    });
  });
}

/// Halves go up.
__device__ __forceinline__ float nearest_code(float value) { return floored(__fadd_rd(value, 0.5F)); }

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
