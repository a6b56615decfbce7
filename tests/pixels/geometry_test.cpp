// crop, rotate, flip, pad and redact.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tests/support/model.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

using Geometry = OnProcessor;

/// Every component is the same plane in space, so a sample's value tells where it came from.
Image slope(const FrameFormat& format, const std::function<double(double, double)>& height) {
  return drawn(format,
               [&](int c, int x, int y) { return c == 0 ? height(x, y) : height(2 * x, 2 * y + 0.5); });
}

double slope_height(double x, double y) { return 1000 + 16 * x + 256 * y; }

bool touches(const Box& box, int c, int x, int y) {
  const int step = c == 0 ? 1 : 2;
  return (x + 1) * step > box.left && x * step < box.right && (y + 1) * step > box.top &&
         y * step < box.bottom;
}

TEST_P(Geometry, CropMovesSamplesExactly) {
  const Image input = scene(format_of({90, 50}));
  for (const Size size : {Size{40, 20}, Size{41, 21}, Size{1, 1}, Size{999, 999}}) {
    const Image expected =
        drawn(format_of({std::min(size.width, 80), std::min(size.height, 44)}), [&](int c, int x, int y) {
          return c == 0 ? input.planes[0].at(x + 10, y + 6) : input.planes[c].at(x + 5, y + 3);
        });
    EXPECT_EQ(difference(filtered(fmt::format("crop=10:6:{}:{}", size.width, size.height), input), expected)
                  .largest,
              0);
  }
}

TEST_P(Geometry, ChromaStaysOnItsLuma) {
  struct Case {
    const char* chain;
    std::function<double(double, double)> height;
  };
  const Image input = slope(format_of({40, 30}, PixelFormat::yuv({2, 2}, 16)), slope_height);
  for (const auto& [chain, height] :
       std::vector<Case>{{"crop=3:5:30:20", [](double x, double y) { return slope_height(x + 3, y + 5); }},
                         {"flip", [](double x, double y) { return slope_height(39 - x, y); }},
                         {"flip=vertical", [](double x, double y) { return slope_height(x, 29 - y); }},
                         {"flip=both", [](double x, double y) { return slope_height(39 - x, 29 - y); }},
                         {"rotate=90", [](double x, double y) { return slope_height(y, 29 - x); }},
                         {"rotate=180", [](double x, double y) { return slope_height(39 - x, 29 - y); }},
                         {"rotate=270", [](double x, double y) { return slope_height(39 - y, x); }},
                         {"rotate=-90", [](double x, double y) { return slope_height(39 - y, x); }}}) {
    const Image output = filtered(chain, input);
    const Image expected = slope(output.format, height);
    EXPECT_EQ(output.planes[0].values, expected.planes[0].values) << chain;
    // The slope ends at the edges.
    EXPECT_EQ(difference(filtered("crop=4:4:12:12", output), filtered("crop=4:4:12:12", expected)).largest, 0)
        << chain;
  }
}

TEST_P(Geometry, TagsFollowThePixels) {
  FrameFormat format = format_of({16, 8});
  format.pixel_aspect = {4, 3};
  format.fields = FieldOrder::top_first;
  const Image input = scene(format);
  EXPECT_EQ(filtered("rotate=90", input).format.pixel_aspect, (Ratio{3, 4}));
  EXPECT_EQ(filtered("flip", input).format.fields, FieldOrder::top_first);
  EXPECT_EQ(filtered("flip=vertical", input).format.fields, FieldOrder::bottom_first);
  EXPECT_EQ(filtered("crop=0:1:8:4", input).format.fields, FieldOrder::bottom_first);
  for (const char* chain : {"redact=1:1:9:5:fill=mosaic", "adjust=saturation=2:gamma=2", "color=format=rgb"})
    EXPECT_EQ(filtered(chain, input).format.fields, FieldOrder::top_first) << chain;
  EXPECT_EQ(filtered("pad=32x32", input).format.pixel_aspect, Ratio{});
}

TEST_P(Geometry, PadIsAResizeBetweenBars) {
  FrameFormat format = format_of({30, 60});
  format.pixel_aspect = {2, 1};
  const Image input = scene(format);
  const Image inside = model_of(parse_chain("resize=40x40"), input);
  constexpr std::array red{63.0, 102.0, 240.0};  // In BT.709.
  const Image expected = drawn(format_of({80, 40}), [&](int c, int x, int y) {
    return touches({20, 0, 60, 40}, c, x, y) ? inside.planes[c].at(x - (c == 0 ? 20 : 10), y) : red.at(c);
  });
  EXPECT_LE(difference(filtered("pad=80x40:fill=#ff0000", input), expected).largest, 0.51);
}

TEST_P(Geometry, PadBlursAnEnlargedCopyBehindThePicture) {
  // The middle rows are enlarged four times, so the ramp across them is stretched over the whole frame.
  const Image input = drawn(format_of({40, 80}), [](int c, int x, int y) {
    return c != 0 ? 100 : 40 + 4 * x + (y % 2 == 0 ? 20 : -20);
  });
  const Image output = filtered("pad=160x80:fill=blur", input);
  EXPECT_EQ(difference(filtered("crop=60:0:40:80", output), input).largest, 0);
  for (const int x : {20, 40, 59, 100, 140}) {
    for (const int y : {40, 41}) EXPECT_NEAR(output.planes[0].at(x, y), 38.5 + x, 1) << x;
    EXPECT_EQ(output.planes[1].at(x / 2, 3), 100);
  }
}

TEST_P(Geometry, PadGivesExactlyItsSize) {
  for (const Size from : {Size{1, 1}, Size{33, 7}, Size{2, 90}}) {
    for (const Size to : {Size{1, 1}, Size{35, 35}, Size{200, 3}}) {
      for (const char* fill : {"blur", "white"}) {
        const Image white = flat(format_of(from), {235, 128, 128});
        EXPECT_EQ(difference(filtered(fmt::format("pad={}:fill={}", to_string(to), fill), white),
                             flat(format_of(to), {235, 128, 128}))
                      .largest,
                  0);
      }
    }
  }
}

TEST_P(Geometry, WhiteBarsInHdrAreReferenceWhite) {
  // BT.2408: 58% in PQ and 75% in HLG.
  for (const auto& [transfer, signal] : {std::pair{Transfer::pq, 0.58}, {Transfer::hlg, 0.75}}) {
    FrameFormat format = format_of({8, 8}, PixelFormat::yuv({2, 2}, 10));
    format.color.transfer = transfer;
    EXPECT_NEAR(filtered("pad=32x8:fill=white", scene(format)).planes[0].at(0, 0), 64 + 876 * signal, 1);
  }
}

TEST_P(Geometry, RedactCoversEverySampleThatTouchesItsRectangleAndNoOther) {
  const Image input = scene(format_of({91, 51}));
  for (const Box box : {Box{10, 6, 30, 20}, Box{11, 7, 32, 21}, Box{5, 5, 6, 6}, Box{81, 41, 500, 500},
                        Box{0, 0, 91, 51}, Box{200, 0, 300, 9}}) {
    const std::string chain = fmt::format("redact={}:{}:{}:{}", box.left, box.top, box.width(), box.height());
    const Image expected = drawn(input.format, [&](int c, int x, int y) {
      return touches(box, c, x, y) ? (c == 0 ? 16 : 128) : input.planes[c].at(x, y);
    });
    EXPECT_EQ(difference(filtered(chain, input), expected).largest, 0) << chain;
    EXPECT_EQ(difference(filtered(chain + ",blur=1", input), filtered("blur=1", expected)).largest, 0)
        << chain;
  }
}

TEST_P(Geometry, AMosaicHoldsOnlyTheMeansOfItsCells) {
  const Image input = scene(format_of({150, 60}));
  const Image output = filtered("redact=7:9:128:32:fill=mosaic", input);
  for (int y = 0; y < 32; ++y) {
    for (int x = 0; x < 128; ++x) {
      double sum = 0;
      for (int i = 0; i < 32 * 16; ++i)
        sum += input.planes[0].at(7 + x / 32 * 32 + i % 32, 9 + y / 16 * 16 + i / 32);
      ASSERT_NEAR(output.planes[0].at(7 + x, 9 + y), sum / (32 * 16), 0.51) << x << " " << y;
    }
  }
  for (const Samples& plane : filtered("redact=0:0:150:60:fill=mosaic", input).planes)
    EXPECT_LE(std::set(plane.values.begin(), plane.values.end()).size(), 12);
}

TEST_P(Geometry, RedactKeepsToItsTimeSpan) {
  const Image input = scene(format_of({40, 30}));
  for (const char* place : {"redact=3:3:20:20", "redact=0:0:40:30"}) {
    const Image hidden = filtered(place, input);
    for (int second = 0; second < 5; ++second) {
      const Image output = filtered(std::string(place) + ":start=1:end=3", input, {.second = second});
      EXPECT_EQ(difference(output, second == 1 || second == 2 ? hidden : input).largest, 0) << second;
    }
  }
}

REELAY_TEST_ON(every_processor(), Geometry);

}  // namespace
}  // namespace reelay::test
