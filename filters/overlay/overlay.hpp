#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor overlay_filter();
/// Where the step lays a picture of that format in the frame.
Box overlay_place(const Step& step, const FrameFormat& picture, const FrameFormat& frame);

}  // namespace reelay
