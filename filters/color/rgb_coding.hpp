#pragma once

#include <array>

namespace reelay {

/// How a body gets from its three inputs to R, G and B between 0 and 1, and from those to its outputs.
struct RgbCoding {
  using Rows = std::array<std::array<float, 4>, 3>;  ///< Three gains and an offset for each result.

  Rows decode{};
  Rows encode{};
  float max_code = 0;
};

}  // namespace reelay
