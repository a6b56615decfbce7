#pragma once

#include <vector>

#include "filters/core/chain/filter.hpp"

namespace reelay {

/// `x`, `y`, `width` and `height`, with which the table of a filter that `takes_rectangle` begins.
std::vector<Parameter> rectangle_parameters(const Box& initial);

/// The step's rectangle, clipped to a picture of that size. It may be empty.
Box rectangle_of(const Step& step, Size picture);

}  // namespace reelay
