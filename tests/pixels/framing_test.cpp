// What happens around a chain: unpacking, turning upright, and meeting an output's format.

#include "tests/support/model.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

using Framing = OnProcessor;

std::vector<PixelFormat> packed_formats() {
  std::vector<PixelFormat> formats;
  for (const int depth : {8, 10, 16})
    formats.push_back({Model::yuv, depth, {2, 2}, false, Packing::semi_planar});
  for (const Packing packing : {Packing::yuyv, Packing::uyvy})
    formats.push_back({Model::yuv, 8, {2, 1}, false, packing});
  for (const Packing packing :
       {Packing::rgb, Packing::bgr, Packing::rgba, Packing::bgra, Packing::argb, Packing::abgr}) {
    formats.push_back({Model::rgb, 8, {1, 1}, has_alpha_slot(packing), packing});
  }
  formats.push_back(PixelFormat::rgb(16, Packing::bgr));
  return formats;
}

TEST_P(Framing, PackedFramesGiveWhatPlanarOnesDo) {
  for (const PixelFormat& pixels : packed_formats()) {
    const Image packed = scene(format_of({302, 19}, pixels));
    Image planar = packed;
    planar.format.pixels.packing = Packing::planar;
    for (const char* chain : {"", "resize=41x30", "sharpen", "color=format=yuv444p"}) {
      EXPECT_EQ(difference(filtered(chain, packed), filtered(chain, planar)).largest, 0)
          << chain << " " << to_string(pixels);
    }
    EXPECT_EQ(difference(delivered(planar, packed.format), packed).largest, 0) << to_string(pixels);
  }
}

TEST_P(Framing, PaddingIsWrittenOpaque) {
  const Image input = scene(format_of({21, 9}));
  const FrameFormat target = format_of({21, 9}, {Model::rgb, 8, {1, 1}, true, Packing::bgra});
  EXPECT_LE(difference(delivered(input, target), model_of_conversion(input, target)).largest, 0.51);
}

TEST_P(Framing, AllEightOrientationsMoveLumaExactly) {
  for (int bits = 0; bits < 8; ++bits) {
    const Orientation turn{(bits & 4) != 0, (bits & 1) != 0, (bits & 2) != 0};
    FrameFormat format = format_of({70, 38});
    format.color.siting_x = Siting::center;  // Symmetric, so chroma moves exactly too.
    format.orientation = turn;
    const Image input = scene(format);
    Image expected = filtered("", input);
    const Image output = expected;
    ASSERT_EQ(output.format.size, (turn.transpose ? Size{38, 70} : Size{70, 38}));
    for (std::size_t c = 0; c < 3; ++c) {
      Samples& plane = expected.planes[c];
      for (int i = 0; i < plane.size.area(); ++i) {
        const Point at{i % plane.size.width, i / plane.size.width};
        const Point from{turn.flip_x ? plane.size.width - 1 - at.x : at.x,
                         turn.flip_y ? plane.size.height - 1 - at.y : at.y};
        plane.at(at.x, at.y) =
            turn.transpose ? input.planes[c].at(from.y, from.x) : input.planes[c].at(from.x, from.y);
      }
    }
    EXPECT_EQ(difference(output, expected).largest, 0) << to_string(format);
  }
}

TEST_P(Framing, MirroredChromaReturnsToItsSiting) {
  Image ramp = flat(format_of({32, 4}), {0, 0, 0});
  for (int i = 0; i < 32; ++i) ramp.planes[1].values[i] = 8.0 * (i % 16);  // 4 codes for each luma pixel.
  ramp.format.orientation.flip_x = true;
  // Sample 5 lies on pixel 10, which was pixel 21.
  EXPECT_EQ(filtered("", ramp).planes[1].at(5, 0), 4 * 21);
}

TEST_P(Framing, ALargeOddSizeIsMetByRepeatingOrCuttingTheEdge) {
  const Image input = scene(format_of({515, 513}, PixelFormat::gray()));
  for (const Size size : {Size{516, 514}, Size{514, 512}}) {
    Image expected = flat(format_of(size, PixelFormat::gray()), {0});
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x)
        expected.planes[0].at(x, y) = input.planes[0].at(std::min(x, 514), std::min(y, 512));
    }
    EXPECT_EQ(difference(delivered(input, expected.format), expected).largest, 0);
  }
}

TEST_P(Framing, AnotherShapeGetsBlackBars) {
  const Image output = delivered(flat(format_of({20, 20}), {200, 90, 60}), format_of({80, 40}));
  for (int x = 0; x < 80; ++x) {
    const bool bar = x < 20 || x >= 60;
    EXPECT_EQ(output.planes[0].at(x, 39), bar ? 16 : 200);
    EXPECT_EQ(output.planes[2].at(x / 2, 0), bar ? 128 : 60);
  }
}

TEST_P(Framing, LostAlphaShowsBlackBehind) {
  const FrameFormat opaque = format_of({9, 7});
  FrameFormat transparent = opaque;
  transparent.pixels.alpha = true;
  EXPECT_EQ(difference(delivered(flat(transparent, {216, 28, 228, 51}), opaque), flat(opaque, {56, 108, 148}))
                .largest,
            0);
}

TEST_P(Framing, SeveralOutputsAreWhatEachWouldBeAlone) {
  const Image input = scene(format_of({90, 50}));
  const std::vector<OutputRequest> requests{
      {}, {.filtered = false}, {.extra = parse_chain("resize=40x22")}, {}};
  const auto outputs =
      run_guarded(*backend_, make_plan(parse_chain("blur=1"), input.format, requests), input);
  const Image blurred = filtered("blur=1", input);
  EXPECT_EQ(difference(outputs.at(0), blurred).largest, 0);
  EXPECT_EQ(difference(outputs.at(1), input).largest, 0);
  EXPECT_EQ(difference(outputs.at(2), filtered("resize=40x22", blurred)).largest, 0);
  EXPECT_EQ(difference(outputs.at(3), blurred).largest, 0);
}

TEST_P(Framing, RedactLeavesNoTraceInChromaThatHasBeenInterpolated) {
  const auto secret = [](double chroma, Orientation turn) {
    Image image = drawn(format_of({48, 48}), [=](int c, int x, int y) {
      return c > 0 && x >= 8 && x < 16 && y >= 8 && y < 16 ? chroma : 128;
    });
    image.format.orientation = turn;
    return image;
  };
  for (const auto& [chain, turn] :
       {std::pair{"redact=16:16:16:16", Orientation{.transpose = true, .flip_x = true}},
        {"rotate=270,redact=16:16:16:16", {}},
        {"flip,rotate=90,redact=16:16:16:16", {}},
        {"crop=1:3:44:44,redact=15:13:16:16", {}}}) {
    EXPECT_EQ(difference(filtered(chain, secret(16, turn)), filtered(chain, secret(240, turn))).largest, 0)
        << chain;
  }
}

REELAY_TEST_ON(every_processor(), Framing);

}  // namespace
}  // namespace reelay::test
