#include "filters/sharpen/sharpen.hpp"

#include <cmath>

#include "filters/blur/gaussian.hpp"

namespace reelay {
namespace {

PlaneRef unsharp_masked(PassList& passes, const PlaneRef& input, Sigma sigma, Unsharp unsharp, int depth) {
  const Plane result{input.size, passes.plane(input).max_code};
  if (std::optional<Convolution> kernel = gaussian_kernel(sigma, depth)) {
    kernel->unsharp = unsharp;
    return passes.add("sharpen", Convolve{input, *kernel}, result);
  }
  const PlaneRef mask = wide_gaussian(passes, "sharpen", input, sigma, true);
  return passes.add("sharpen", Mix{input, {{mask}}, {.kind = MixRule::Kind::unsharp, .unsharp = unsharp}},
                    result);
}

Picture add_sharpen(PassList& passes, const Step& step, const Picture& input) {
  const PixelFormat& pixels = input.format.pixels;
  const double sigma = step.number("sigma");
  const Unsharp unsharp{static_cast<float>(step.number("amount")),
                        static_cast<float>(std::ldexp(step.number("threshold"), pixels.depth - 8))};
  if (unsharp.amount == 0) return input;
  Picture output = input;
  for (int c = 0; c < (pixels.model == Model::rgb ? 3 : 1); ++c) {
    output.planes[c] = unsharp_masked(passes, input.planes[c], {sigma, sigma}, unsharp, pixels.depth);
  }
  return output;
}

}  // namespace

FilterDescriptor sharpen_filter() {
  return {.name = "sharpen",
          .help = "Unsharp mask on luma, or on each channel of RGB",
          .example = "sharpen=0.8:threshold=2",
          .parameters = {{"amount", "How much of the detail is added again", NumberKind{0, 10, 3}, 1.0},
                         {"sigma", "The size of that detail, in pixels", NumberKind{0.1, max_sigma, 5}, 1.0},
                         {"threshold", "Fainter detail is left alone, in 8-bit codes", NumberKind{0, 255, 20},
                          0.0}},
          .add_passes = add_sharpen};
}

}  // namespace reelay
