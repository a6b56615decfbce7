#include "filters/denoise/denoise.hpp"

#include <cmath>
#include <ranges>

#include "filters/core/passes/pass_list.hpp"
#include "filters/denoise/denoise_settings.hpp"

namespace reelay {
namespace {

Picture add_denoise(PassList& passes, const Step& step, const Picture& input) {
  const PixelFormat& pixels = input.format.pixels;
  if (step.number("strength") < 0.1) return input;
  const auto variance =
      static_cast<float>(std::pow(std::ldexp(step.number("strength"), pixels.depth - 8), 2));
  const auto settings =
      PackedSettings::of(DenoiseSettings{variance, 1 / variance, static_cast<float>(pixels.max_code())});
  const std::vector<Picture> frames =
      passes.begin_segment(input, {.before = DenoiseSettings::earlier_frames});
  Picture output = frames.back();
  for (int c = 0; c < pixels.color_components(); ++c) {
    Custom custom{.body = "denoise", .settings = settings, .reads_other_rows = true};
    for (const Picture& frame : frames | std::views::reverse) custom.inputs.push_back(frame.planes[c]);
    output.planes[c] = passes.add("denoise", custom, {input.planes[c].size, pixels.max_code()});
  }
  return output;
}

}  // namespace

FilterDescriptor denoise_filter() {
  return {.name = "denoise",
          .help = "Removes noise in space and time, and keeps edges",
          .example = "denoise=8",
          .parameters = {{"strength", "The noise's standard deviation or a little more, in 8-bit codes",
                          NumberKind{0, 50, 20}, 3.0}},
          .add_passes = add_denoise};
}

}  // namespace reelay
