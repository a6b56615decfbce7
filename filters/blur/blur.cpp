#include "filters/blur/blur.hpp"

#include "filters/blur/gaussian.hpp"

namespace reelay {
namespace {

Picture add_blur(PassList& passes, const Step& step, const Picture& input) {
  const double sigma = step.number("sigma");
  if (sigma < 0.01) return input;  // Too narrow to change any sample.
  const FrameFormat& format = input.format;
  Picture output = input;
  output.spread_by = "blur";
  for (int c = 0; c < format.pixels.components(); ++c) {
    output.planes[c] =
        blurred(passes, "blur", input.planes[c], sigma_on(format, c, sigma), format.pixels.depth);
  }
  return output;
}

}  // namespace

FilterDescriptor blur_filter() {
  return {.name = "blur",
          .help = "Gaussian blur",
          .example = "blur=4",
          .parameters = {{"sigma", "The width of the blur, in pixels", NumberKind{0, max_sigma, 20}, 2.0}},
          .add_passes = add_blur};
}

}  // namespace reelay
