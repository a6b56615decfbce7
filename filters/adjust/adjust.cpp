#include "filters/adjust/adjust.hpp"

#include <algorithm>
#include <cmath>

#include "filters/adjust/curve_settings.hpp"
#include "filters/color/conversion.hpp"

namespace reelay {
namespace {

/// On a signal that is light to the power 1/2.4, a gain in light is a gain in the signal, so all of these are
/// one matrix.
ColorTransform linear_part(const Step& step, const FrameFormat& format) {
  constexpr double display_gamma = 2.4;
  FrameFormat gray = format;
  gray.pixels = PixelFormat::gray();
  gray.color.range = Range::full;
  const std::array<double, 3> luma_codes = encoding(gray).gain[0];
  const auto luma = [&](int s) { return luma_codes[s] / 255; };

  // In stops, less their mean by luma, so that white balance keeps the brightness of grey.
  const std::array balance{step.number("temperature"), -step.number("tint"), -step.number("temperature")};
  const double mean = luma(0) * balance[0] + luma(1) * balance[1] + luma(2) * balance[2];
  const double contrast = step.number("contrast");
  const double saturation = step.number("saturation");
  ColorTransform change;
  for (int c = 0; c < 3; ++c) {
    for (int s = 0; s < 3; ++s) {
      const double gain = std::exp2((step.number("exposure") + balance[s] - mean) / display_gamma);
      change.gain[c][s] = gain * contrast * std::lerp(luma(s), c == s ? 1 : 0, saturation);
    }
    change.offset[c] = (1 - contrast) / 2;
  }
  return followed_by(followed_by(decoding(format), change), encoding(format));
}

/// Keeps black and white, and what lies beyond them.
std::shared_ptr<const std::vector<float>> gamma_table(double gamma, const FrameFormat& format) {
  const int max_code = format.pixels.max_code();
  const double black = black_code(format, 0);
  const double white = format.color.range == Range::full ? max_code : 235 << (format.pixels.depth - 8);
  auto table = std::make_shared<std::vector<float>>();
  for (int code = 0; code <= max_code; ++code) {
    const bool inside = code > black && code < white;
    table->push_back(static_cast<float>(
        inside ? std::lerp(black, white, std::pow((code - black) / (white - black), 1 / gamma)) : code));
  }
  return table;
}

Picture add_adjust(PassList& passes, const Step& step, const Picture& input) {
  const PixelFormat& pixels = input.format.pixels;
  Picture output = transformed(passes, "adjust", input, linear_part(step, input.format));
  if (step.number("gamma") == 1) return output;
  const auto settings = PackedSettings::of(CurveSettings{static_cast<float>(pixels.max_code())});
  const auto table = gamma_table(step.number("gamma"), input.format);
  for (int c = 0; c < (pixels.model == Model::rgb ? 3 : 1); ++c) {
    output.planes[c] = passes.add("adjust",
                                  Custom{.body = "curve",
                                         .settings = settings,
                                         .inputs = {output.planes[c]},
                                         .table = table,
                                         .only_looks_up = true},
                                  {input.format.size, pixels.max_code()});
  }
  return output;
}

}  // namespace

FilterDescriptor adjust_filter() {
  return {.name = "adjust",
          .help = "Exposure, contrast, saturation, gamma and white balance",
          .example = "adjust=exposure=0.5:contrast=1.1:saturation=1.3",
          .parameters = {{"exposure", "In stops: 1 is twice the light", NumberKind{-4, 4, 4}, 0.0},
                         {"contrast", "A factor around mid grey", NumberKind{0, 4, 2}, 1.0},
                         {"saturation", "A factor: 0 is black and white", NumberKind{0, 4, 2}, 1.0},
                         {"gamma", "Above 1 lifts the mid-tones", NumberKind{0.1, 10, 3}, 1.0},
                         {"temperature", "Above 0 is warmer: stops more red and less blue",
                          NumberKind{-2, 2, 2}, 0.0},
                         {"tint", "Above 0 is more magenta: stops less green", NumberKind{-2, 2, 2}, 0.0}},
          .add_passes = add_adjust};
}

}  // namespace reelay
