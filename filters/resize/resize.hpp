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

/// A side that was left out follows from the shape (width over height), and is even. Throws a usage error if
/// that is too long.
Size with_both_sides(Size size, double aspect);

/// The largest size of that shape (width over height) in the box. Sides are even unless the box has a side
/// of 1.
Size size_inside(Size box, double aspect);

}  // namespace reelay
