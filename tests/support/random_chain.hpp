#pragma once

#include <random>

#include "filters/core/chain/chain.hpp"
#include "filters/core/picture/frame_format.hpp"

namespace reelay::test {

/// Up to `longest` of the four basic filters, with sizes from 8 to `largest_side`.
Chain random_chain(std::mt19937& random, int longest, int largest_side);
/// Any planar layout and depth.
FrameFormat random_format(std::mt19937& random, int largest_side);

}  // namespace reelay::test
