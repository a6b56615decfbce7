#pragma once

#include "filters/core/chain/filter.hpp"
#include "filters/resize/interpolation.hpp"

namespace reelay {

FilterDescriptor resize_filter();

/// The picture at exactly `size`. Its pixel aspect changes so that the display shape stays.
Picture resized(PassList& passes, const Picture& input, Size size,
                Interpolation method = Interpolation::bicubic);
/// The middle of the picture, scaled to fill `size` with square pixels.
Picture covering(PassList& passes, const Picture& input, Size size,
                 Interpolation method = Interpolation::bicubic);

/// The largest size of that shape (width over height) in the box. Sides are even unless the box has a side
/// of 1.
Size size_inside(Size box, double aspect);

}  // namespace reelay
