// adjust, lut and tonemap, against float64 and the values that the ITU publishes.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/color/hdr_curves.hpp"
#include "filters/lut/cube_file.hpp"
#include "tests/pixels/cubes.hpp"
#include "tests/support/model.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

using Grading = OnProcessor;
using Rgb = std::array<double, 3>;

constexpr Rgb bt709_luma{0.2126, 0.7152, 0.0722};
constexpr Rgb bt2020_luma{0.2627, 0.6780, 0.0593};

double dot(const Rgb& a, const Rgb& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }
const Rgb& luma_of(const FrameFormat& format) {
  return format.color.matrix == Matrix::bt2020 ? bt2020_luma : bt709_luma;
}

/// From limited-range 4:4:4 to the same, through R, G and B.
Image graded(const Image& input, const FrameFormat& to, const std::function<Rgb(Rgb)>& grade) {
  return drawn(to, [&](int c, int x, int y) {
    const auto code = [&](int s) {
      return std::ldexp(input.planes[s].at(x, y), 8 - input.format.pixels.depth);
    };
    const Rgb& in = luma_of(input.format);
    const double luma = (code(0) - 16) / 219;
    const double red = luma + (code(2) - 128) / 112 * (1 - in[0]);
    const double blue = luma + (code(1) - 128) / 112 * (1 - in[2]);
    const Rgb color = grade({red, (luma - in[0] * red - in[2] * blue) / in[1], blue});
    const Rgb& out = luma_of(to);
    const double level = dot(color, out);
    const Rgb codes{16 + 219 * level, 128 + 112 * (color[2] - level) / (1 - out[2]),
                    128 + 112 * (color[0] - level) / (1 - out[0])};
    return std::clamp<double>(std::ldexp(codes.at(c), to.pixels.depth - 8), 0, to.pixels.max_code());
  });
}

FrameFormat yuv444(int depth) { return format_of({75, 40}, PixelFormat::yuv({1, 1}, depth)); }

TEST_P(Grading, AdjustMatchesItsDefinition) {
  const auto adjusted = [](Rgb color) {
    const Rgb balance{0.3, 0.2, -0.3};
    for (int c = 0; c < 3; ++c) color[c] *= std::exp2((0.4 + balance[c] - dot(balance, bt709_luma)) / 2.4);
    const double gray = dot(color, bt709_luma);
    for (double& channel : color) channel = 0.5 + 1.2 * (gray + 0.7 * (channel - gray) - 0.5);
    return color;
  };
  for (const int depth : {8, 10, 16}) {
    const Image input = scene(yuv444(depth));
    const Image output =
        filtered("adjust=exposure=0.4:contrast=1.2:saturation=0.7:temperature=0.3:tint=-0.2", input);
    EXPECT_LE(difference(output, graded(input, input.format, adjusted)).largest, 0.52) << depth;
  }
}

TEST_P(Grading, GammaKeepsBlackWhiteAndChroma) {
  const Image input = drawn(format_of({256, 2}), [](int, int x, int) { return x; });
  const Image expected = drawn(input.format, [](int c, int x, int) {
    return c == 0 && x > 16 && x < 235 ? 16 + 219 * std::sqrt((x - 16) / 219.0) : x;
  });
  EXPECT_LE(difference(filtered("adjust=gamma=2", input), expected).largest, 0.5);
}

TEST_P(Grading, NeutralSettingsChangeNothing) {
  const TemporaryCube identity(
      "LUT_3D_SIZE 2\nDOMAIN_MIN -2 -2 -2\nDOMAIN_MAX 2 2 2\n"
      "-2 -2 -2\n2 -2 -2\n-2 2 -2\n2 2 -2\n-2 -2 2\n2 -2 2\n-2 2 2\n2 2 2\n");
  for (const PixelFormat pixels :
       {PixelFormat{}, PixelFormat::yuv({2, 1}, 10), PixelFormat::rgb(), PixelFormat{.alpha = true}}) {
    const Image input = scene(format_of({37, 21}, pixels));
    for (const std::string& chain : {std::string("adjust"), std::string("tonemap"), identity.chain()})
      EXPECT_EQ(difference(filtered(chain, input), input).largest, 0) << chain << " " << to_string(pixels);
  }
}

Rgb looked_up(const CubeFile& file, Rgb color) {
  const auto value = [&](int entry, int c) { return file.values[floats_in_color * entry + c]; };
  const auto place = [&](const LutGrid& grid, int c) {
    const double position =
        std::clamp((color[c] - grid.least[c]) / (grid.most[c] - grid.least[c]), 0.0, 1.0) * (grid.size - 1);
    const int entry = std::min(static_cast<int>(position), grid.size - 2);
    return std::pair{entry, position - entry};
  };
  for (int c = 0; c < 3 && file.curves.size > 0; ++c) {
    const auto [entry, share] = place(file.curves, c);
    color[c] = std::lerp(value(entry, c), value(entry + 1, c), share);
  }
  const int size = file.cube.size;
  if (size == 0) return color;
  // Walks along the cell's edges, taking the axis with the largest share first.
  std::array<std::pair<double, int>, 3> moves;
  int at = file.curves.size;
  for (int c = 0, stride = 1; c < 3; ++c, stride *= size) {
    at += place(file.cube, c).first * stride;
    moves[c] = {place(file.cube, c).second, stride};
  }
  std::ranges::sort(moves, std::greater{});
  for (int c = 0; c < 3; ++c) color[c] = value(at, c);
  for (const auto& [share, stride] : moves) {
    for (int c = 0; c < 3; ++c) color[c] += share * (value(at + stride, c) - value(at, c));
    at += stride;
  }
  return color;
}

TEST_P(Grading, LutsAreLinearAndTetrahedral) {
  for (const std::string& text :
       {random_cube_text(0, 2), random_cube_text(0, 17), random_cube_text(9, 0), random_cube_text(4, 5),
        "DOMAIN_MIN 0.1 0.2 -1\nDOMAIN_MAX 0.9 0.7 2\n" + random_cube_text(0, 3)}) {
    const TemporaryCube cube(text);
    const CubeFile file = parse_cube(text);
    const auto grade = [&](const Rgb& color) { return looked_up(file, color); };
    for (const Image& input : {scene(yuv444(8)), scene(yuv444(10)), extremes(yuv444(10))})
      EXPECT_LE(difference(filtered(cube.chain(), input), graded(input, input.format, grade)).largest, 0.52)
          << text.substr(0, 30);

    const Image subsampled = scene(format_of(yuv444(8).size));
    Image luma = filtered(cube.chain(), subsampled);
    Image expected = graded(model_of_conversion(subsampled, yuv444(8)), yuv444(8), grade);
    luma.planes.erase(luma.planes.begin() + 1, luma.planes.end());
    expected.planes.erase(expected.planes.begin() + 1, expected.planes.end());
    EXPECT_LE(difference(luma, expected).largest, 0.52);
  }
}

TEST_P(Grading, TheLastEntryOfTheLongestCurveIsReached) {
  std::string text = fmt::format("LUT_1D_SIZE {}\n", max_curve_size);
  for (int entry = 1; entry < max_curve_size; ++entry) text += "0 0 0\n";
  const TemporaryCube cube(text + "1 1 1\n");
  const Image output = filtered(cube.chain(), flat(yuv444(10), {1000, 512, 512}));
  EXPECT_EQ(difference(output, flat(yuv444(10), {940, 512, 512})).largest, 0);
}

/// Subsampled pictures get their luma from a cube of lumas, which suits only the last table, at full
/// strength.
TEST_P(Grading, LumaFollowsTheMatrixTheStrengthAndTheOrderOfLuts) {
  const std::string text = random_cube_text(0, 3);
  const TemporaryCube cube(text);
  const CubeFile file = parse_cube(text);
  const auto once = [&](const Rgb& color) { return looked_up(file, color); };
  const auto twice = [&](const Rgb& color) { return once(once(color)); };
  const auto partly = [&](Rgb color) {
    const Rgb full = once(color);
    for (int c = 0; c < 3; ++c) color[c] = std::lerp(color[c], full[c], 0.25);
    return color;
  };
  const std::vector<std::pair<std::string, std::function<Rgb(Rgb)>>> cases{
      {cube.chain(), once},
      {cube.chain() + "," + cube.chain(), twice},
      {cube.chain() + ":strength=0.25", partly}};
  for (const Matrix matrix : {Matrix::bt709, Matrix::bt2020}) {
    FrameFormat full = yuv444(10);
    full.color.matrix = matrix;
    FrameFormat subsampled = full;
    subsampled.pixels.chroma_step = {2, 2};
    const Image input = scene(subsampled);
    for (const auto& [chain, grade] : cases) {
      Image luma = filtered(chain, input);
      Image expected = graded(model_of_conversion(input, full), full, grade);
      luma.planes.erase(luma.planes.begin() + 1, luma.planes.end());
      expected.planes.erase(expected.planes.begin() + 1, expected.planes.end());
      EXPECT_LE(difference(luma, expected).largest, 0.52) << chain << " " << to_string(matrix);
    }
  }
}

/// Chroma is graded on its own grid, with the luma that a conversion would put there.
TEST_P(Grading, SubsampledPicturesAreGradedOnBothGrids) {
  const std::string text = random_cube_text(0, 3);
  const TemporaryCube cube(text);
  const CubeFile file = parse_cube(text);
  const auto grade = [&](const Rgb& color) { return looked_up(file, color); };
  for (const Point step : {Point{2, 2}, Point{2, 1}, Point{1, 2}}) {
    for (const Siting siting : {Siting::first, Siting::center, Siting::second}) {
      // Wide enough for several tiles, once.
      const Size size = step == Point{2, 2} && siting == Siting::center ? Size{1030, 18} : Size{70, 34};
      FrameFormat format = format_of(size, PixelFormat::yuv(step, 10));
      format.color.siting_x = format.color.siting_y = siting;
      const Image input = extremes(format);
      FrameFormat full = format;
      full.pixels.chroma_step = {1, 1};
      FrameFormat small = full;
      small.size = format.component_size(1);
      const Image luma_as_chroma = model_of_conversion(
          drawn(full, [&](int, int x, int y) { return input.planes[0].at(x, y); }), format);
      const Image on_chroma_grid = drawn(small, [&](int c, int x, int y) {
        return (c == 0 ? luma_as_chroma.planes[1] : input.planes[c]).at(x, y);
      });
      Image expected = graded(on_chroma_grid, small, grade);
      expected.format = format;
      expected.planes[0] = graded(model_of_conversion(input, full), full, grade).planes[0];
      EXPECT_LE(difference(filtered(cube.chain(), input), expected).largest, 0.52) << to_string(format);
    }
  }
}

TEST(HdrCurves, GiveThePublishedValues) {
  EXPECT_NEAR(pq_to_light(1), 10'000, 1e-6);  // BT.2100.
  EXPECT_EQ(pq_to_light(0), 0);
  EXPECT_NEAR(hlg_to_scene(0.5), 1.0 / 12, 1e-9);
  EXPECT_NEAR(hlg_to_scene(1), 1, 1e-6);
  // BT.2408's grey card and reference white.
  const auto hlg_light = [](double signal) {
    return hlg_to_scene(signal) * hlg_system_gain(hlg_to_scene(signal), 1000);
  };
  EXPECT_NEAR(light_to_pq(26), 0.38, 0.005);
  EXPECT_NEAR(light_to_pq(203), 0.58, 0.005);
  EXPECT_NEAR(hlg_light(0.38), 26, 0.5);
  EXPECT_NEAR(hlg_light(0.75), 203, 0.5);
}

/// BT.2390's EETF down to 203 nits, as it is printed there.
double eetf(double nits, double peak) {
  const double e1 = std::min(light_to_pq(nits) / light_to_pq(peak), 1.0);
  const double max_lum = light_to_pq(203) / light_to_pq(peak);
  const double ks = 1.5 * max_lum - 0.5;
  const double t = (e1 - ks) / (1 - ks);
  const double p = (2 * t * t * t - 3 * t * t + 1) * ks + (t * t * t - 2 * t * t + t) * (1 - ks) +
                   (-2 * t * t * t + 3 * t * t) * max_lum;
  return pq_to_light((e1 < ks ? e1 : p) * light_to_pq(peak));
}

Rgb tone_mapped(Rgb color, bool is_hlg, double peak) {
  for (double& channel : color)
    channel = (is_hlg ? hlg_to_scene : pq_to_light)(std::clamp(channel, 0.0, 1.0));
  const double gain = is_hlg ? 1000 * std::pow(dot(color, bt2020_luma), 0.2) : 1;
  Rgb light{gain * dot(color, {1.6605, -0.5876, -0.0728}), gain * dot(color, {-0.1246, 1.1329, -0.0083}),
            gain * dot(color, {-0.0182, -0.1006, 1.1187})};
  const double gray = dot(light, bt709_luma);
  if (gray <= 0) return {};
  const double kept = gray / (gray - std::min(std::ranges::min(light), 0.0));
  for (double& channel : light) channel = std::max(std::lerp(gray, channel, kept), 0.0);
  const double brightest = std::ranges::max(light);
  for (double& channel : light)
    channel = std::pow(channel / brightest * eetf(brightest, peak) / 203, 1 / 2.4);
  return light;
}

FrameFormat hdr(Transfer transfer, int peak_nits = 0, Point chroma_step = {1, 1}) {
  FrameFormat format = format_of({75, 40}, PixelFormat::yuv(chroma_step, 10));
  format.color = {
      .matrix = Matrix::bt2020, .primaries = Primaries::bt2020, .transfer = transfer, .peak_nits = peak_nits};
  return format;
}

TEST_P(Grading, TonemapMatchesItsDefinition) {
  for (const FrameFormat& format : {hdr(Transfer::pq), hdr(Transfer::pq, 4000), hdr(Transfer::hlg)}) {
    const double peak = std::max(format.color.peak_nits, 1000);
    const auto grade = [&](const Rgb& color) {
      return tone_mapped(color, format.color.transfer == Transfer::hlg, peak);
    };
    const Image input = scene(format);
    const Image output = filtered("tonemap", input);
    FrameFormat sdr = yuv444(8);
    sdr.color.primaries = Primaries::bt709;
    sdr.color.transfer = Transfer::bt709;
    EXPECT_EQ(output.format, sdr);
    // Dither and rounding alone give 56 dB. Just inside the gamut's edge the inverse of BT.1886 is very
    // steep.
    const Difference error = difference(output, graded(input, sdr, grade));
    EXPECT_GE(error.psnr, 55) << to_string(format);
    EXPECT_LE(error.largest, 4) << to_string(format);
  }
}

TEST_P(Grading, FusedColorFiltersMatchTheirDefinitionsInTurn) {
  const std::string text = "LUT_1D_SIZE 3\n0.1 0 0.2\n0.4 0.6 0.5\n1 0.9 0.8\n";
  const TemporaryCube cube(text);
  const CubeFile file = parse_cube(text);
  const Image input = scene(hdr(Transfer::pq));
  const Image output = filtered("tonemap," + cube.chain(), input);
  const Image expected = graded(input, output.format, [&](const Rgb& color) {
    return looked_up(file, tone_mapped(color, false, 1000));
  });
  EXPECT_GE(difference(output, expected).psnr, 55);
  // A gamma rides on the store, and still gets whole codes.
  EXPECT_EQ(difference(filtered("tonemap," + cube.chain() + ",adjust=gamma=1.7", input),
                       filtered("adjust=gamma=1.7", output))
                .largest,
            0);
}

TEST_P(Grading, TonemapKeepsMidTonesAndDithersBetweenCodes) {
  const auto mean_luma = [&](const FrameFormat& format, double code) {
    const Image output = filtered("tonemap", flat(format, {code, 512, 512}));
    EXPECT_EQ(output.planes[1].values, Samples(output.planes[1].size, 128).values);
    return std::reduce(output.planes[0].values.begin(), output.planes[0].values.end()) /
           static_cast<double>(format.size.area());
  };
  const FrameFormat pq = hdr(Transfer::pq, 1000, {2, 2});
  EXPECT_EQ(mean_luma(pq, 64), 16);
  EXPECT_EQ(mean_luma(pq, 723), 235);  // 1000 nits.
  EXPECT_EQ(mean_luma(pq, 1023), 235);
  EXPECT_LT(mean_luma(hdr(Transfer::pq, 4000), 723), 234);
  // The grey card, at 38% in both, lies below the knee.
  const auto code_of = [](double nits) { return 16 + 219 * std::pow(nits / 203, 1 / 2.4); };
  EXPECT_NEAR(mean_luma(hdr(Transfer::hlg), 397), code_of(26), 0.5);
  for (int code = 395; code < 400; ++code)
    EXPECT_NEAR(mean_luma(pq, code), code_of(pq_to_light((code - 64) / 876.0)), 0.1);
}

REELAY_TEST_ON(every_processor(), Grading);

}  // namespace
}  // namespace reelay::test
