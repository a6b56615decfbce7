#include "filters/key/key.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "filters/background/behind.hpp"
#include "filters/color/conversion.hpp"
#include "filters/core/chain/chain.hpp"
#include "filters/key/remove_screen_routine.hpp"
#include "filters/key/sample_screen_routine.hpp"
#include "filters/key/spread_screen_routine.hpp"

namespace reelay {
namespace {

using routines::ScreenHue;
using Shares = std::array<double, 3>;  ///< Of red, green and blue.

constexpr Shares shares_of_light{0.2126, 0.7152, 0.0722};

double dot(const Shares& one, const Shares& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

/// The colour without its grey, and so strong that its excess is 1: for green, -1/3, 2/3 and -1/3.
Shares pure_hue(const Step& step) {
  const std::array<int, 3> rgb = read_color(step.choice("color")).value();
  const double grey = (rgb[0] + rgb[1] + rgb[2]) / 3.0;
  Shares hue{rgb[0] - grey, rgb[1] - grey, rgb[2] - grey};
  const double strength = std::sqrt(1.5 * dot(hue, hue));
  if (strength < 8)
    throw Error(Fault::usage, "key needs a colour with a hue, such as green or blue, and not a grey");
  for (double& share : hue) share /= strength;
  return hue;
}

/// What gives that sum of R, G and B from the format's codes.
ScreenHue::Row row_for(const Shares& shares, const FrameFormat& format) {
  const ColorTransform decode = decoding(format);
  ScreenHue::Row row{0, 0, 0, static_cast<float>(dot(shares, decode.offset))};
  for (int s = 0; s < 3; ++s)
    row[s] = static_cast<float>(dot(shares, {decode.gain[0][s], decode.gain[1][s], decode.gain[2][s]}));
  return row;
}

ScreenHue screen_hue(const Shares& hue, const FrameFormat& format) {
  ScreenHue rule{row_for({1.5 * hue[0], 1.5 * hue[1], 1.5 * hue[2]}, format),
                 row_for({(hue[1] - hue[2]) / 2, (hue[2] - hue[0]) / 2, (hue[0] - hue[1]) / 2}, format)};
  if (format.pixels.model == Model::yuv) rule.along[0] = rule.across[0] = 0;
  return rule;
}

/// The codes of a grey of that brightness, with that excess of the hue.
routines::Codes3 tinted_grey(double grey, const Shares& hue, double excess, const FrameFormat& format) {
  const ColorTransform encode = encoding(format);
  Shares rgb{};
  for (int c = 0; c < 3; ++c) rgb[c] = grey + excess * (hue[c] - dot(hue, shares_of_light));
  routines::Codes3 codes{};
  for (int c = 0; c < 3; ++c) codes[c] = static_cast<float>(dot(encode.gain[c], rgb) + encode.offset[c]);
  return codes;
}

PlaneRef screen_spots(PassList& passes, const Picture& input, const Shares& hue) {
  using routines::SampleScreen, routines::SpreadScreen, routines::screen_cell, routines::teams_for;
  const FrameFormat& format = input.format;
  const Size cells = teams_for(format.size, {screen_cell, screen_cell});
  const Size corners{cells.width + 1, cells.height + 1};
  const Plane spots{.size = {4 * corners.width, corners.height}, .exact = true};
  const Point step = format.pixels.chroma_step;
  const SampleScreen sample{
      screen_hue(hue, format), row_for(shares_of_light, format), {step.x / 2, step.y / 2}};
  const PlaneRef sums = passes.add("screen",
                                   Routine::of(sample, {input.planes[0], input.planes[1], input.planes[2]},
                                               teams_for(corners, SampleScreen::part)),
                                   spots);
  const SpreadScreen spread{sample.hue, tinted_grey(0.5, hue, 0.45, format)};
  return passes.add("screen", Routine::of(spread, {sums}, teams_for(corners, SpreadScreen::part)), spots);
}

int cell_shift(int step) { return std::countr_zero(static_cast<unsigned>(routines::screen_cell / step)); }

Picture add_key(PassList& passes, const Step& step, const Picture& input) {
  const Shares hue = pure_hue(step);
  const FrameFormat& format = input.format;
  if (format.pixels.model == Model::gray) {
    passes.note("the picture is grey, so key finds no screen in it");
    return input;
  }
  const bool is_clear = step.choice("behind") == "none";
  std::vector<PlaneRef> behind = picture_behind(passes, step, format);
  if (step.choice("behind") == "blur") {
    const Step blur = parse_chain("blur=16")[0];
    const Picture blurred = blur.filter->add_passes(passes, blur, input);
    behind.assign(blurred.planes.begin(), blurred.planes.begin() + 3);
  }
  const PlaneRef spots = screen_spots(passes, input, hue);
  const double clear_from = 1 - step.number("tolerance");
  const double softness = std::max(clear_from * step.number("softness"), 1e-3);
  const routines::Codes3 tinted = tinted_grey(0, hue, step.number("spill"), format);
  const std::array<float, 4> fill = codes_behind(step, format);

  Picture output = input;
  output.format.pixels.alpha = format.pixels.alpha || is_clear;
  for (int c = 0; c < output.format.pixels.components(); ++c) {
    const Point own_step{grid_across(output.format, c).step, grid_down(output.format, c).step};
    const Point shift{format.pixels.chroma_step.x / own_step.x / 2,
                      format.pixels.chroma_step.y / own_step.y / 2};
    const routines::RemoveScreen remove{.hue = screen_hue(hue, format),
                                        .component = c,
                                        .cell_shift = {cell_shift(own_step.x), cell_shift(own_step.y)},
                                        .shift = shift,
                                        .siting = {shift.x * static_cast<int>(format.color.siting_x),
                                                   shift.y * static_cast<int>(format.color.siting_y)},
                                        .max_code = static_cast<float>(format.pixels.max_code()),
                                        .fill = c == 3 && is_clear ? 0 : fill[c],
                                        .opaque_until = static_cast<float>(clear_from - softness),
                                        .steepness = static_cast<float>(1 / softness),
                                        .spill = c < 3 ? tinted[c] - tinted_grey(0, hue, 0, format)[c] : 0,
                                        .most_unmixed = c < 3 ? 0.8F : 0,
                                        .least_blended = is_clear && c < 3 ? 1.0F : 0};
    std::vector<PlaneRef> inputs{input.planes[format.pixels.model == Model::yuv ? 1 : 0], input.planes[1],
                                 input.planes[2], spots};
    if (c < format.pixels.components()) inputs.push_back(input.planes[c]);
    if (c < std::ssize(behind)) inputs.push_back(behind[c]);
    const Size size = output.format.component_size(c);
    output.planes[c] = passes.add(
        "key", Routine::of(remove, inputs, routines::teams_for(size, routines::RemoveScreen::part)),
        {size, format.pixels.max_code()});
  }
  return output;
}

}  // namespace

FilterDescriptor key_filter() {
  return {
      .name = "key",
      .help = "Replaces a green or blue screen, lit evenly or not",
      .example = "key=green:behind=#204080",
      .parameters = {{"color", "The screen's; only its hue counts", ColorKind{}, "green"},
                     behind_parameter("black"),
                     {"tolerance", "How much weaker than the screen around it a colour may be, and still go",
                      NumberKind{0, 0.9, 0.9}, 0.35},
                     {"softness", "How much of the way from there to no such hue is partly clear",
                      NumberKind{0, 1, 1}, 0.7},
                     {"spill", "How much of the hue is taken out of what stays", NumberKind{0, 1, 1}, 1.0}},
      .add_passes = add_key,
      .takes_any_size = true,
      .keeps_apostrophes = true};
}

}  // namespace reelay
