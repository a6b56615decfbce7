#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "pipeline/frame.hpp"

namespace reelay::test {

/// One component, as code values.
struct Samples {
  Size size;
  std::vector<double> values;

  explicit Samples(Size plane, double value = 0) : size(plane), values(plane.area(), value) {}
  double& at(int x, int y) { return values[static_cast<std::size_t>(y) * size.width + x]; }
  double at(int x, int y) const { return values[static_cast<std::size_t>(y) * size.width + x]; }
};

/// A picture that tests can compute with.
struct Image {
  FrameFormat format;
  std::vector<Samples> planes;
};

/// With BT.709 and limited range, or as full-range RGB.
FrameFormat format_of(Size size, PixelFormat pixels = {});

/// `value` takes the component, x and y.
Image drawn(const FrameFormat& format, const std::function<double(int, int, int)>& value);
/// Blocks with hard edges under fine noise.
Image scene(const FrameFormat& format, unsigned seed = 1);
/// Every sample is 0 or the largest code, which makes every overshoot as large as it can be.
Image extremes(const FrameFormat& format, unsigned seed = 1);
Image flat(const FrameFormat& format, const std::vector<double>& codes);
/// Gaussian, with `sigma` in 8-bit codes.
Image with_noise(const Image& image, double sigma, unsigned seed);

/// In pageable memory.
Frame to_frame(const Image& image);
/// The frame is in host memory.
Image to_image(const Frame& frame);

struct Difference {
  double largest = 0;
  double psnr = 0;  ///< Of the worst plane, in dB; infinite for equal pictures.
};

/// Throws unless both have the same planes and sizes.
Difference difference(const Image& a, const Image& b);

}  // namespace reelay::test
