#pragma once

#include "pipeline/cuda/kernels/device_math.cuh"
#include "pipeline/cuda/kernels/device_plane.hpp"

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

__device__ __forceinline__ std::byte* address_in(const DevicePlane& plane, int x, int y) {
  return moved(moved(plane.data, x, plane.step), y, plane.pitch);
}

/// Whether the four samples from column `x` on lie in one of the plane's words.
__device__ __forceinline__ bool is_in_word(const DevicePlane& plane, int x) {
  return static_cast<unsigned>(x) < static_cast<unsigned>(plane.words_end) && (x & 3) == 0;
}

/// How a reader gives codes. A code's bits, taken as a float, are that code times 2^-149. The GPU multiplies
/// such subnormal numbers exactly and at full speed, so scaled weights can stand in for a conversion, which
/// runs at an eighth of that speed.
enum class Codes { whole, subnormal };

/// Turns bits of words into floats, with one instruction for each.
template <Codes As>
struct Unpack {
  /// Codes need no rounding, but only the conversion that rounds down can pick its bits from a word.
  static __device__ float code(unsigned value) {
    return As == Codes::whole ? __uint2float_rd(value) : __uint_as_float(value);
  }
  static __device__ float byte(unsigned word, unsigned index) {
    return code(As == Codes::whole ? word >> 8 * index & 0xFF : __byte_perm(word, 0, 0x7440 + index));
  }
  static __device__ float half(unsigned word, unsigned index) { return code(word >> 16 * index & 0xFFFF); }
  /// Without its `shift` low bits.
  static __device__ float half(unsigned word, unsigned index, unsigned shift) {
    return code(index == 1 ? word >> (16 + shift) : (word & 0xFFFF) >> shift);
  }
  /// A subnormal code keeps its place, which spares an instruction. See `gain_of_even_columns`.
  static __device__ float even_half(unsigned word, unsigned shift) {
    return As == Codes::whole ? half(word, 0, shift) : code(word & (0xFFFF >> shift << shift));
  }
};

/// What the even columns of `Word::shifted_halves` have yet to be multiplied by, as subnormal codes or as
/// sums of them.
__device__ __forceinline__ float gain_of_even_columns(const DevicePlane& plane) {
  return __int_as_float(__float_as_int(1) - (plane.shift << 23));
}

template <class Bits>
__device__ __forceinline__ Bits load(const std::byte* from) {
  return __ldg(reinterpret_cast<const Bits*>(from));
}

/// As `with_reader`, for a column that `is_in_word`.
template <Codes As, class Visit>
__device__ __forceinline__ void with_word_reader(const DevicePlane& plane, int x, Visit visit) {
  using To = Unpack<As>;
  const std::byte* top = moved(plane.data, x, plane.step);
  const unsigned shift = plane.shift;
  const unsigned turn = plane.turn;
  if (plane.word == Word::bytes) {
    visit(top, [](const std::byte* row) {
      const auto word = load<unsigned>(row);
      return Quad{To::byte(word, 0), To::byte(word, 1), To::byte(word, 2), To::byte(word, 3)};
    });
  } else if (plane.word == Word::halves) {
    visit(top, [](const std::byte* row) {
      const auto word = load<uint2>(row);
      return Quad{To::half(word.x, 0), To::half(word.x, 1), To::half(word.y, 0), To::half(word.y, 1)};
    });
  } else if (plane.word == Word::paired_bytes) {
    visit(top - turn, [=](const std::byte* row) {
      const auto word = load<uint2>(row);
      return Quad{To::byte(word.x, turn), To::byte(word.x, turn + 2), To::byte(word.y, turn),
                  To::byte(word.y, turn + 2)};
    });
  } else if (plane.word == Word::shifted_halves) {
    visit(top, [=](const std::byte* row) {
      const auto word = load<uint2>(row);
      return Quad{To::even_half(word.x, shift), To::half(word.x, 1, shift), To::even_half(word.y, shift),
                  To::half(word.y, 1, shift)};
    });
  } else if (plane.word == Word::paired_halves) {
    const auto visit_half = [&](unsigned index) {
      visit(top - 2 * index, [=](const std::byte* row) {
        const auto word = load<uint4>(row);
        return Quad{To::half(word.x, index, shift), To::half(word.y, index, shift),
                    To::half(word.z, index, shift), To::half(word.w, index, shift)};
      });
    };
    turn == 0 ? visit_half(0U) : visit_half(1U);
  } else {
    visit(top, [](const std::byte* row) { return to_quad(load<float4>(row)); });
  }
}

/// As `with_reader`, for any column.
template <Codes As, class Visit>
__device__ __forceinline__ void with_sample_reader(const DevicePlane& plane, int x, Visit visit) {
  int offsets[4];
  for (int i = 0; i < 4; ++i) offsets[i] = min(max(x + i, 0), plane.size.width - 1);
  const std::byte* top = moved(plane.data, offsets[0], plane.step);
  for (int i = 3; i >= 0; --i) offsets[i] -= offsets[0];
  with_sample_type(plane.sample, [&]<class Stored>(Stored) {
    visit(top, [=, shift = plane.shift, step = plane.step](const std::byte* row) {
      Quad quad;
      for (int i = 0; i < 4; ++i) {
        const auto sample = load<Stored>(i == 0 ? row : moved(row, offsets[i], step));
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

/// Calls `visit` with an address in row 0, and the fastest function that reads the four samples from column
/// `x` on, given that address in any row. Columns beyond the plane repeat its edge. Floats come as they are.
template <Codes As, class Visit>
__device__ __forceinline__ void with_reader(const DevicePlane& plane, int x, Visit visit) {
  if (is_in_word(plane, x)) return with_word_reader<As>(plane, x, visit);
  with_sample_reader<As>(plane, x, visit);
}

/// The nearest code, counted from `whole_origin`. Halves go up.
__device__ __forceinline__ float nearest_whole(float value) {
  return __fadd_rd(__fadd_rd(value, 0.5F), whole_origin);
}

/// The nearest code is the second byte of the result for 8 bits, and its low half for 16.
template <class Stored>
__device__ __forceinline__ unsigned rounded_bits(float value) {
  return __float_as_uint(sizeof(Stored) == 1 ? __fadd_rd(value, 0x1p15F + 0.5F) : nearest_whole(value));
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

/// Writes a quad into each of the rows from `corner` on. That rounds to nearest, and leaves out what lies
/// beyond the plane. The values are within the code range.
template <int Rows>
__device__ __forceinline__ void write_rows(const DevicePlane plane, Point corner, const Quad* quads) {
  std::byte* first = address_in(plane, corner.x, corner.y);
  if (is_in_word(plane, corner.x) && (Rows == 1 || corner.y + Rows <= plane.size.height)) {
    const auto in_words = [&]<class Stored>(Stored) {
      for (int row = 0; row < Rows; ++row)
        store_word<Stored>(quads[row], row == 0 ? first : moved(first, row, plane.pitch), plane.shift);
    };
    if (plane.word == Word::bytes) return in_words(std::uint8_t{});
    if (plane.word == Word::halves || plane.word == Word::shifted_halves) return in_words(std::uint16_t{});
    if (plane.word == Word::floats) return in_words(float{});
  }
  const Size room{plane.size.width - corner.x, plane.size.height - corner.y};
  with_sample_type(plane.sample, [&]<class Stored>(Stored) {
#pragma unroll
    for (int row = 0; row < Rows; ++row, first += plane.pitch) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (i < room.width && row < room.height)
          store_sample<Stored>(quads[row][i], moved(first, i, plane.step), plane.shift);
      }
    }
  });
}

}  // namespace reelay::cuda
