#pragma once

#include <cstddef>
#include <cstdint>

#include "filters/core/picture/geometry.hpp"

namespace reelay {

enum class Sample : std::uint8_t { u8, u16, f32 };

constexpr int sample_bytes(Sample sample) { return 1 << static_cast<int>(sample); }

/// Samples in memory, with any packing, crop or turn expressed by the two strides.
struct PlaneView {
  std::byte* data = nullptr;
  int step = 0;   ///< Bytes to the sample on the right.
  int pitch = 0;  ///< Bytes to the sample below.
  Size size;
  Sample sample = Sample::u8;
  int shift = 0;  ///< Unused low bits.

  constexpr std::byte* at(int x, int y) const {
    return data + std::ptrdiff_t{x} * step + std::ptrdiff_t{y} * pitch;
  }
  /// Whether a row is a plain array of values.
  constexpr bool is_contiguous() const { return step == sample_bytes(sample) && shift == 0; }
  bool operator==(const PlaneView&) const = default;
};

}  // namespace reelay
