#pragma once

#include <cstdint>

namespace reelay {

/// `x + amount * (x - blurred)`, wherever the difference reaches `threshold` codes.
struct Unsharp {
  float amount = 0;
  float threshold = 0;
};

/// How a point-wise pass joins a sample with the weighted sum of other planes. See sample_math.inl.
struct MixRule {
  enum class Kind : std::uint8_t {
    affine,   ///< `own * gain + offset + sum`
    unsharp,  ///< The sum is the blurred plane.
    fade,     ///< From `offset` where the sum is 0 to `own` where it is 1.
  };

  Kind kind = Kind::affine;
  float gain = 1;
  float offset = 0;
  Unsharp unsharp;
};

}  // namespace reelay
