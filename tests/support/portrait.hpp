#pragma once

#include <vector>

#include "tests/support/pictures.hpp"

namespace reelay::test {

/// Where the face is in astronaut.ppm, which has 192 by 144 pixels. That is NASA's portrait of Eileen
/// Collins, in the public domain.
inline constexpr Box portrait_face{68, 26, 102, 64};

/// That picture with its corner at `at`, on grey. From whole numbers alone, so that every system draws the
/// same. The colours are only about right.
Image portrait(const FrameFormat& format, Point at = {});

/// A 25th of a second apart.
std::vector<Frame> as_clip(const std::vector<Image>& images);

}  // namespace reelay::test
