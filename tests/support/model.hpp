#pragma once

#include "filters/core/chain/chain.hpp"
#include "tests/support/pictures.hpp"

// The definitions of the four basic filters, in plain float64 and with none of the planner's code.
// Results are clamped but never rounded.
namespace reelay::test {

/// Takes the formats between the steps from the planner. `resize` must not cut anything off.
Image model_of(const Chain& chain, Image image);

/// In another pixel format, matrix, range or siting.
Image model_of_conversion(const Image& image, const FrameFormat& target);

}  // namespace reelay::test
