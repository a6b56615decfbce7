#include "filters/pad/pad.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "filters/blur/gaussian.hpp"
#include "filters/color/light.hpp"
#include "filters/framing.hpp"
#include "filters/resize/resize.hpp"

namespace reelay {
namespace {

/// The picture, enlarged to cover the canvas and blurred until only its colours are left. That is done on a
/// small copy.
Picture backdrop(PassList& passes, const Picture& input, Size canvas) {
  constexpr double longer_side = 160;
  constexpr double sigma = 4;
  const double scale = std::min(1.0, longer_side / std::max(canvas.width, canvas.height));
  const Size small{std::max(1, static_cast<int>(canvas.width * scale)),
                   std::max(1, static_cast<int>(canvas.height * scale))};
  Picture picture = covering(passes, input, small, Interpolation::bilinear);
  for (int c = 0; c < picture.format.pixels.components(); ++c) {
    picture.planes[c] = blurred(passes, "pad", picture.planes[c], sigma_on(picture.format, c, sigma),
                                picture.format.pixels.depth);
  }
  return resized(passes, picture, canvas, Interpolation::bilinear);
}

Picture add_pad(PassList& passes, const Step& step, const Picture& input) {
  const Size canvas = step.size("size");
  if (canvas.area() == 0) throw Error(Fault::usage, "pad needs both sides, as in pad=1280x720");
  Size inside = size_inside(canvas, input.format.display_aspect());
  // An odd canvas gets no bar of one pixel.
  if (canvas.width - inside.width == 1) inside.width = canvas.width;
  if (canvas.height - inside.height == 1) inside.height = canvas.height;

  Picture output = resized(passes, input, inside);
  if (const auto color = read_color(step.choice("fill"))) {
    output = centred(passes, output, canvas, codes_of(input.format, *color));
  } else if (inside != canvas) {
    output = pasted(passes, "pad", output, backdrop(passes, output, canvas), centred_corner(inside, canvas));
    output.spread_by = "pad=fill=blur";
  }
  output.format.pixel_aspect = {};
  return output;
}

}  // namespace

FilterDescriptor pad_filter() {
  return {.name = "pad",
          .help = "Fits the picture into a frame of exactly that size, with square pixels",
          .example = "pad=720x720:fill=blur",
          .parameters = {{"size", "WxH", SizeKind{}, Size{1280, 720}, true},
                         {"fill", "A colour for the bars, or a blurred copy of the picture",
                          ColorKind{{"blur"}}, "black"}},
          .add_passes = add_pad,
          .takes_any_size = true};
}

}  // namespace reelay
