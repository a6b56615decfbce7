#pragma once

#include <cstdint>
#include <cstring>

#include "filters/core/passes/routine.hpp"

// IEEE 754's binary16, for which the two back ends' compilers share no type.
namespace reelay::routines {

template <class To, class From>
REELAY_TEAM_FUNCTION To with_bits_of(From value) {
  To result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}

/// To the nearest, and ties to even. What is too large becomes infinite.
REELAY_TEAM_FUNCTION std::uint16_t to_half(float value) {
  const auto bits = with_bits_of<std::uint32_t>(value);
  const std::uint32_t size = bits & 0x7FFFFFFF;
  // Below 2^-14 a half counts in steps of 2^-24, as do the floats from 0.5 on.
  const auto subnormal = with_bits_of<std::uint32_t>(with_bits_of<float>(size) + 0.5F) - 0x3F000000;
  const std::uint32_t normal = (size - ((127 - 15) << 23) + 0xFFF + (size >> 13 & 1)) >> 13;
  return (bits >> 16 & 0x8000) | (size < (127 - 14) << 23 ? subnormal : least(normal, 0x7C00U));
}

/// Infinities and NaNs become numbers of 65536 or more.
REELAY_TEAM_FUNCTION float from_half(std::uint16_t half) {
  return with_bits_of<float>((half & 0x8000U) << 16 | (half & 0x7FFFU) << 13) * 0x1p112F;
}

}  // namespace reelay::routines
