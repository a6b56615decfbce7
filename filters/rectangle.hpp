#pragma once

#include <vector>

#include "filters/core/chain/filter.hpp"

namespace reelay {

/// `x`, `y`, `width` and `height`, with which the table of a filter that `takes_rectangle` begins.
std::vector<Parameter> rectangle_parameters(const Box& initial);

/// The step's rectangle, clipped to a picture of that size. It may be empty.
Box rectangle_of(const Step& step, Size picture);

/// The end of a message, if the rectangle fits the picture only in ffmpeg's order. Otherwise empty.
std::string hint_at_order(const Step& step, Size picture);

}  // namespace reelay
