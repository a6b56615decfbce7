#pragma once

#include <array>

#include "filters/core/picture/frame_format.hpp"

namespace reelay {

/// Code values to code values: component c becomes `offset[c]` plus the sum of `gain[c][s]` times component
/// s.
struct ColorTransform {
  std::array<std::array<double, 3>, 3> gain{};  ///< Exactly 0 where a component plays no part.
  std::array<double, 3> offset{};
};

/// Between any two of YUV, grey and RGB, by the equations of ITU-T H.273. Grey has neutral chroma.
/// Throws an input error if that means leaving a matrix that is not linear, such as ICtCp.
ColorTransform color_transform(const FrameFormat& from, const FrameFormat& to);

/// One transform that does `first` and then `second`.
ColorTransform followed_by(const ColorTransform& first, const ColorTransform& second);

/// The x and y of red, green and blue.
using Chromaticities = std::array<std::array<double, 2>, 3>;

/// Between two kinds of linear R, G and B whose white is D65.
ColorTransform change_of_primaries(const Chromaticities& from, const Chromaticities& to);

/// To and from R, G and B between 0 and 1.
ColorTransform decoding(const FrameFormat& format);
ColorTransform encoding(const FrameFormat& format);

/// The code of a colour component in a black pixel.
float black_code(const FrameFormat& format, int component);

}  // namespace reelay
