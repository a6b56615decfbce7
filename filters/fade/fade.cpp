#include "filters/fade/fade.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "filters/color/light.hpp"
#include "filters/core/passes/pass_list.hpp"
#include "filters/timing.hpp"

namespace reelay {
namespace {

Picture add_fade(PassList& passes, const Step& step, const Picture& input) {
  const double in = step.number("in");
  const double out = step.number("out");
  if (in == 0 && out == 0) {
    passes.note("fade has no length, so it changes nothing; write fade=in=1:out=2");
    return input;
  }
  const TimeSpan whole = passes.input().span;
  if (out > 0 && std::isinf(whole.to)) {
    throw Error(Fault::usage,
                "fade: out needs the input's length, which is not known; --duration gives it one");
  }
  // Measured to a frame's outer edge, so that the first and the last are nothing but the colour.
  const ValueId opacity = passes.add_value([=](const FrameTimes& frame) {
    const double risen = in > 0 ? (frame.own.from - whole.from) / in : 1;
    // Headers miss the end by a few milliseconds, so a frame with no room for another after it is the last.
    const double rest = whole.to - frame.own.to;
    const double left = out == 0 ? 1 : rest < (frame.own.to - frame.own.from) / 2 ? 0 : rest / out;
    return static_cast<float>(std::clamp(std::min(risen, left), 0.0, 1.0));
  });
  const FrameFormat& format = input.format;
  const std::array<float, 4> color = codes_of(format, read_color(step.choice("color")).value());
  Picture output = input;
  for (int c = 0; c < format.pixels.color_components(); ++c) {
    output.planes[c] =
        passes.add("fade", Copy{.input = input.planes[c], .fill = color[c], .opacity = opacity},
                   {input.planes[c].size, format.pixels.max_code()});
  }
  return output;
}

}  // namespace

FilterDescriptor fade_filter() {
  constexpr NumberKind length{.least = 0, .most = latest_second, .usual_most = 10, .seconds = true};
  return {.name = "fade",
          .help = "Fades in from a colour at the start, and out to it at the end",
          .example = "fade=in=1:out=2",
          .parameters = {{"in", "In seconds", length, 0.0},
                         {"out", "In seconds; the input's length must be known", length, 0.0},
                         {"color", "What is seen in place of the picture", ColorKind{}, "black"}},
          .add_passes = add_fade,
          .takes_any_size = true,
          .keeps_apostrophes = true};
}

}  // namespace reelay
