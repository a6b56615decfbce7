#pragma once

#include <cstdint>

namespace reelay {

/// How one component lies in a row of a caller's picture, where no `PixelFormat` can say so. The picture's
/// frame then has a planar format, and tells only where each component's rows begin.
struct ForeignSamples {
  enum class Type : std::uint8_t { uint8, uint16, float16, float32 };

  Type type = Type::uint8;
  int step = 1;  ///< Bytes to the sample on the right.

  bool operator==(const ForeignSamples&) const = default;
};

}  // namespace reelay
