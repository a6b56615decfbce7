#pragma once

#include "filters/core/chain/filter.hpp"
#include "filters/core/picture/slate.hpp"

namespace reelay {

FilterDescriptor text_filter();
/// The height of the step's lines in a frame of that size.
int line_height(const Step& step, Size frame);
/// Around what the step draws on the first frame of that input. Empty if that is nothing.
Box text_place(const Step& step, const FrameFormat& frame, const Slate& slate);

}  // namespace reelay
