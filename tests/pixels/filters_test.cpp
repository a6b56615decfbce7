// Each basic filter against the float64 model, with every instruction set and with CUDA.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "tests/support/model.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

/// A result is the model's, rounded; the rest is room for float32.
constexpr double rounding = 0.53;

class Filters : public OnProcessor {
 protected:
  void expect_model(const std::string& chain, const Image& input, double most_error,
                    const RunOptions& options = {}) {
    const Difference error = difference(filtered(chain, input, options), model_of(parse_chain(chain), input));
    EXPECT_LE(error.largest, most_error) << chain << " on " << to_string(input.format);
  }

  /// For a Gaussian that is cut off at 3 sigma, or 4 above 8 bits, and so lacks that much weight.
  static double cut_off_error(const PixelFormat& pixels, double gain = 1) {
    return rounding + gain * pixels.max_code() * (pixels.depth > 8 ? 1.3e-4 : 5.4e-3) / 2;
  }

  const std::vector<PixelFormat> layouts_{PixelFormat::yuv({2, 2}), PixelFormat::yuv({2, 1}, 10),
                                          PixelFormat::yuv({1, 1}, 16), PixelFormat::gray(12),
                                          PixelFormat::rgb()};
};

TEST_P(Filters, ResizeMatchesTheModelWithEveryKernel) {
  for (const PixelFormat& pixels : layouts_) {
    const Image input = extremes(format_of({67, 45}, pixels));
    for (const char* method : {"bilinear", "bicubic", "lanczos"}) {
      for (const char* size : {"31x19", "101x77", "67x20"})
        expect_model(fmt::format("resize={}:method={}", size, method), input, rounding);
    }
  }
}

TEST_P(Filters, ResizeMatchesTheModelAtTheRatiosWithLoopsOfTheirOwn) {
  for (const PixelFormat& pixels : layouts_) {
    const Image input = extremes(format_of({300, 204}, pixels));
    for (const char* chain : {"resize=200x136", "resize=150x102", "resize=200x102"})
      expect_model(chain, input, rounding);
  }
}

TEST_P(Filters, ResizeKeepsEverySiting) {
  for (const Siting siting : {Siting::first, Siting::center, Siting::second}) {
    FrameFormat format = format_of({50, 38});
    format.color.siting_x = format.color.siting_y = siting;
    expect_model("resize=77x23", scene(format), rounding);
  }
}

TEST_P(Filters, ResizeGoesToAndFromAnySize) {
  for (const auto& [from, to] : std::vector<std::pair<Size, Size>>{{{1, 1}, {9, 5}},
                                                                   {{2, 3}, {1, 1}},
                                                                   {{3, 2}, {700, 130}},
                                                                   {{1400, 150}, {5, 3}},
                                                                   {{3000, 2}, {33, 9}},
                                                                   {{5, 2100}, {17, 20}},
                                                                   {{1500, 140}, {1301, 133}}}) {
    expect_model("resize=" + to_string(to) + ":method=lanczos", scene(format_of(from)), rounding);
  }
}

TEST_P(Filters, NearestRepeatsAndSkipsSamples) {
  const Image input = scene(format_of({30, 12}, PixelFormat::gray()));
  const Image output = filtered("resize=10x36:method=nearest", input);
  for (int y = 0; y < 36; ++y) {
    for (int x = 0; x < 10; ++x) ASSERT_EQ(output.planes[0].at(x, y), input.planes[0].at(3 * x + 1, y / 3));
  }
}

TEST_P(Filters, CoverKeepsTheMiddle) {
  const Image input = scene(format_of({40, 16}));
  const Image output = filtered("resize=16x16:fit=cover", input);
  for (int x = 0; x < 16; ++x) {
    EXPECT_EQ(output.planes[0].at(x, 5), input.planes[0].at(x + 12, 5));
    EXPECT_EQ(output.planes[1].at(x / 2, 5), input.planes[1].at(x / 2 + 6, 5));
  }
}

TEST_P(Filters, BlurIsAGaussianAtEveryRadius) {
  const Image input = scene(format_of({75, 41}, PixelFormat::gray(12)));
  for (int radius = 1; radius <= 32; ++radius)
    expect_model(fmt::format("blur={}", radius / 4.0), input, cut_off_error(input.format.pixels));
}

TEST_P(Filters, BlurAndSharpenMirrorAtEdgesEvenOfTinyPictures) {
  for (const PixelFormat& pixels : layouts_) {
    for (const Size size : {Size{1, 1}, Size{2, 7}, Size{6, 4}, Size{71, 67}}) {
      const Image input = extremes(format_of(size, pixels));
      expect_model("blur=2.9", input, cut_off_error(pixels));
      expect_model("sharpen=1.5:sigma=1.2", input, cut_off_error(pixels, 1.5));
    }
  }
}

TEST_P(Filters, TilesLeaveNoSeams) {
  const Image input = scene(format_of({1301, 135}, PixelFormat::yuv({2, 2}, 10)));
  expect_model("blur=1.5", input, cut_off_error(input.format.pixels));
  expect_model("color=matrix=bt2020", input, rounding);
  expect_model("blur=8", scene(format_of({150, 530}, PixelFormat::gray(10))),
               cut_off_error(input.format.pixels));
}

TEST_P(Filters, WideBlursStayCloseToAGaussian) {
  for (const Size size : {Size{171, 119}, Size{5, 3}}) {
    const Image input = scene(format_of(size, PixelFormat::yuv({2, 1})));
    for (const char* chain : {"blur=8.1", "blur=23", "blur=200", "sharpen=1:sigma=12"})
      expect_model(chain, input, 0.8);
  }
}

TEST_P(Filters, SharpenLeavesDetailBelowTheThreshold) {
  for (const int depth : {8, 10}) {
    const double unit = 1 << (depth - 8);
    Image input = flat(format_of({40, 20}, PixelFormat::gray(depth)), {100 * unit});
    input.planes[0].at(10, 10) += 4 * unit;
    input.planes[0].at(30, 10) += 20 * unit;
    const Image output = filtered("sharpen=1:threshold=5", input);
    EXPECT_EQ(output.planes[0].at(10, 10), 104 * unit);
    EXPECT_NEAR(output.planes[0].at(30, 10), (140 - 20 / (2 * M_PI)) * unit, rounding);
  }
}

TEST_P(Filters, ColorConvertsBetweenAllLayouts) {
  for (const PixelFormat& pixels : layouts_) {
    const Image input = extremes(format_of({37, 23}, pixels));
    for (const char* settings :
         {"matrix=bt601", "range=full", "matrix=bt2020:range=full:format=yuv420p10", "format=yuv422p",
          "format=yuv444p12", "format=gray", "format=rgb", "format=rgb16"}) {
      expect_model(std::string("color=") + settings, input, rounding);
    }
  }
}

TEST_P(Filters, ColorInterpolatesChromaAtEverySiting) {
  for (const Siting siting : {Siting::first, Siting::center, Siting::second}) {
    for (const Size size : {Size{1, 1}, Size{4, 2}, Size{69, 70}}) {
      FrameFormat format = format_of(size);
      format.color.siting_x = format.color.siting_y = siting;
      expect_model("color=format=rgb", extremes(format), rounding);
    }
  }
}

TEST_P(Filters, ColorGivesThePublishedCodesOfRed) {
  const Image red = flat(format_of({4, 4}, PixelFormat::rgb()), {255, 0, 0});
  const auto codes = [&](std::string_view chain) {
    const Image output = filtered(chain, red);
    return std::array{output.planes[0].at(0, 0), output.planes[1].at(0, 0), output.planes[2].at(0, 0)};
  };
  EXPECT_EQ(codes("color=bt601:format=yuv420p"), (std::array<double, 3>{81, 90, 240}));
  EXPECT_EQ(codes("color=bt709:format=yuv420p10"), (std::array<double, 3>{250, 409, 960}));
}

TEST_P(Filters, AnyAlignmentAndPitchGivesTheSameBits) {
  for (const PixelFormat& pixels : layouts_) {
    const Image input = scene(format_of({83, 29}, pixels));
    for (const char* chain : {"", "resize=50x40", "blur=1", "color=format=rgb"}) {
      const Image aligned = filtered(chain, input);
      EXPECT_EQ(difference(aligned, filtered(chain, input, {.misalignment = 1})).largest, 0) << chain;
      EXPECT_EQ(difference(aligned, filtered(chain, input, {.misalignment = 2, .bottom_up = true})).largest,
                0)
          << chain;
    }
  }
}

REELAY_TEST_ON(every_processor(), Filters);

}  // namespace
}  // namespace reelay::test
