// overlay, fade and the change of primaries, against their definitions.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "pipeline/plan/plan.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

PixelFormat with_alpha(PixelFormat pixels) {
  pixels.alpha = true;
  return pixels;
}

FrameFormat tagged(FrameFormat format, Primaries primaries, Transfer transfer) {
  format.color.primaries = primaries;
  format.color.transfer = transfer;
  return format;
}

std::vector<double> codes_at(const Image& image, Point at) {
  std::vector<double> codes;
  for (const Samples& plane : image.planes)
    codes.push_back(plane.at(at.x * plane.size.width / image.format.size.width,
                             at.y * plane.size.height / image.format.size.height));
  return codes;
}

class Layers : public OnProcessor {
 protected:
  Image overlaid(const std::string& values, const Image& top, const Image& ground, RunOptions options = {}) {
    options.pictures = {{"top", std::make_shared<PictureList>(std::vector{to_frame(top)})}};
    return filtered("overlay=top" + values, ground, options);
  }
};

/// Straight alpha on code values, for formats with every component on one grid.
Image over(const Image& top, const Image& ground, Point at, double opacity) {
  const PixelFormat& pixels = ground.format.pixels;
  const int colors = pixels.color_components();
  return drawn(ground.format, [&](int c, int x, int y) {
    const double under = ground.planes[c].at(x, y);
    const Point inside{x - at.x, y - at.y};
    if (inside.x < 0 || inside.y < 0 || inside.x >= top.format.size.width ||
        inside.y >= top.format.size.height)
      return under;
    const double above =
        opacity *
        (top.format.pixels.alpha ? top.planes[colors].at(inside.x, inside.y) / pixels.max_code() : 1);
    const double below =
        (1 - above) * (pixels.alpha ? ground.planes[colors].at(x, y) / pixels.max_code() : 1);
    if (c == colors) return (above + below) * pixels.max_code();
    return above == 0 ? under
                      : (top.planes[c].at(inside.x, inside.y) * above + under * below) / (above + below);
  });
}

TEST_P(Layers, OverlayMatchesItsDefinition) {
  for (const PixelFormat& pixels : {PixelFormat::rgb(), PixelFormat::yuv({1, 1}, 10), PixelFormat::gray()}) {
    const Image ground = scene(format_of({171, 40}, pixels));
    for (const PixelFormat& its_pixels : {pixels, with_alpha(pixels)}) {
      const Image top = scene(format_of({90, 21}, its_pixels), 2);
      for (const Point at : {Point{7, 3}, {-20, -5}, {150, 30}}) {
        for (const double opacity : {1.0, 0.4}) {
          const Image output = overlaid(fmt::format(":x={}:y={}:opacity={}", at.x, at.y, opacity), top,
                                        ground, {.misalignment = at.y % 2 & 1});
          // The picture is rounded once after its alpha has faded it.
          EXPECT_LE(difference(output, over(top, ground, at, opacity)).largest,
                    its_pixels.alpha ? 1.02 : 0.51)
              << to_string(its_pixels) << " at " << at.x;
        }
      }
    }
  }
}

TEST_P(Layers, OverlayJoinsTwoAlphas) {
  const PixelFormat pixels = with_alpha(PixelFormat::rgb());
  const Image top = flat(format_of({20, 10}, pixels), {200, 100, 0, 128});
  for (const double alpha : {0, 90, 255}) {
    const Image ground = flat(format_of({40, 20}, pixels), {10, 50, 250, alpha});
    EXPECT_LE(
        difference(overlaid(":x=3:y=4:opacity=0.8", top, ground), over(top, ground, {3, 4}, 0.8)).largest,
        1.5)
        << alpha;
  }
}

TEST_P(Layers, OverlayIsPlacedAndSized) {
  const Image ground = flat(format_of({64, 40}), {50, 128, 128});
  const Image top = flat(format_of({16, 8}), {200, 128, 128});
  for (const auto& [values, box] : {std::pair{"", Box{0, 0, 16, 8}},
                                    {":bottom-right:3:1", {45, 31, 61, 39}},
                                    {":at=center:size=x16", {16, 12, 48, 28}},
                                    {":at=top:x=-5:size=9x5", {22, 0, 31, 5}},
                                    {":at=left:x=-10", {0, 16, 6, 24}},
                                    {":x=64", {}}}) {
    const Image expected = drawn(ground.format, [box = box](int c, int x, int y) {
      const bool inside = x >= box.left && x < box.right && y >= box.top && y < box.bottom;
      return c > 0 ? 128 : inside ? 200 : 50;
    });
    EXPECT_EQ(difference(overlaid(values, top, ground), expected).largest, 0) << values;
  }
}

TEST_P(Layers, OverlayKeepsItsShapeOnAnyPixelsAndStandsUpright) {
  Image ground = flat(format_of({64, 40}), {50, 128, 128});
  ground.format.pixel_aspect = {2, 1};
  Image top = flat(format_of({8, 20}), {200, 128, 128});
  top.format.orientation = {.transpose = true, .flip_x = true};
  const Image output = overlaid("", top, ground);
  EXPECT_EQ(std::ranges::count(output.planes[0].values, 200), 10 * 8);
  EXPECT_EQ(output.planes[0].at(9, 7), 200);
}

TEST_P(Layers, NothingUnderATransparentPartShows) {
  const Image ground = scene(format_of({64, 48}));
  const auto logo = [](double hidden) {
    return drawn(format_of({31, 23}, with_alpha(PixelFormat::rgb())), [=](int c, int x, int y) {
      const bool solid = (x / 5 + y / 3) % 2 == 0;
      return solid ? 255 : c == 0 ? hidden : 0;
    });
  };
  for (const char* values : {"", ":x=3:y=1", ":size=50x", ":size=12x"})
    EXPECT_EQ(difference(overlaid(values, logo(255), ground), overlaid(values, logo(0), ground)).largest, 0)
        << values;
  const Image white = flat(ground.format, {235, 128, 128});
  EXPECT_LE(difference(overlaid(":x=1:size=50x", logo(255), white), white).largest, 1)
      << "a ring around white on white";
}

TEST_P(Layers, OverlayTakesTheFramesColours) {
  const FrameFormat rgb = format_of({16, 16}, PixelFormat::rgb());
  const auto on = [&](const FrameFormat& frame, const Image& top) {
    return codes_at(overlaid("", top, scene(frame)), {8, 8});
  };
  FrameFormat frame = format_of({32, 32});
  EXPECT_THAT(on(frame, flat(rgb, {255, 0, 0})), Pointwise(DoubleNear(0), {63, 102, 240}));
  frame.color = {Matrix::bt601, Range::full};
  EXPECT_THAT(on(frame, flat(format_of({16, 16}), {63, 102, 240})), Pointwise(DoubleNear(1), {76, 85, 255}));

  // BT.2408 puts 203 nits at 58% of PQ and 75% of HLG, and BT.2111 lists BT.709's red in both.
  frame = format_of({32, 32}, PixelFormat::yuv({2, 2}, 10));
  frame.color.matrix = Matrix::bt2020;
  const FrameFormat pq = tagged(frame, Primaries::bt2020, Transfer::pq);
  const FrameFormat hlg = tagged(frame, Primaries::bt2020, Transfer::hlg);
  EXPECT_THAT(on(pq, flat(rgb, {255, 255, 255})), Pointwise(DoubleNear(0), {573, 512, 512}));
  EXPECT_THAT(on(hlg, flat(rgb, {255, 255, 255})), Pointwise(DoubleNear(0), {721, 512, 512}));
  EXPECT_THAT(on(pq, flat(rgb, {255, 0, 0})), Pointwise(DoubleNear(1), {392, 438, 608}));
  EXPECT_THAT(on(hlg, flat(pq, {573, 512, 512})), Pointwise(DoubleNear(1), {721, 512, 512}));
  EXPECT_THAT(on(pq, flat(hlg, {721, 512, 512})), Pointwise(DoubleNear(1), {573, 512, 512}));
  const Image hdr = scene(pq);
  EXPECT_EQ(difference(overlaid("", hdr, scene(format_of({32, 32}))), filtered("tonemap", hdr)).largest, 0);
}

TEST_P(Layers, ANamedColourIsThatOfAnOverlay) {
  FrameFormat frame = format_of({32, 32}, PixelFormat::yuv({2, 2}, 10));
  frame.color.matrix = Matrix::bt2020;
  const FrameFormat rgb = format_of({16, 16}, PixelFormat::rgb());
  for (const FrameFormat& format :
       {tagged(frame, Primaries::bt2020, Transfer::pq), tagged(frame, Primaries::bt2020, Transfer::hlg),
        tagged(frame, Primaries::p3, Transfer::bt709), tagged(frame, Primaries::bt709, Transfer::bt709)}) {
    const auto expect_alike = [&](const std::string& name, const Image& top) {
      EXPECT_THAT(codes_at(filtered("redact=0:0:16:16:fill=" + name, scene(format)), {8, 8}),
                  Pointwise(DoubleNear(1), codes_at(overlaid("", top, scene(format)), {8, 8})))
          << name;
    };
    expect_alike("#ff0000", flat(rgb, {255, 0, 0}));
    expect_alike("#3366cc", flat(rgb, {0x33, 0x66, 0xcc}));
    expect_alike("#808080", flat(rgb, {128, 128, 128}));
    expect_alike("#000000", flat(rgb, {0, 0, 0}));
  }
}

TEST_P(Layers, OverlayShowsWithinItsSpanAlone) {
  const Image ground = scene(format_of({32, 16}));
  const Image top = scene(ground.format, 2);
  for (const int second : {61, 62, 63, 64}) {
    const Image output = overlaid(":start='1:02':end=64", top, ground, {.second = second});
    EXPECT_EQ(difference(output, second == 62 || second == 63 ? top : ground).largest, 0) << second;
  }
}

TEST_P(Layers, FadeGoesFromItsColourAndBack) {
  for (const PixelFormat& pixels : {PixelFormat{}, with_alpha(PixelFormat::rgb(10))}) {
    const Image input = scene(format_of({150, 20}, pixels));
    const std::vector<double> white =
        pixels.alpha ? std::vector<double>(3, 1023) : std::vector<double>{235, 128, 128};
    for (const auto& [second, share] :
         {std::pair{10, 0.0}, {11, 0.25}, {14, 1.0}, {17, 1.0}, {18, 0.5}, {19, 0.0}}) {
      const Image expected = drawn(input.format, [&, share = share](int c, int x, int y) {
        return c == 3 ? input.planes[c].at(x, y) : std::lerp(white[c], input.planes[c].at(x, y), share);
      });
      const Image output =
          filtered("fade=in=4:out=2:color=white", input, {.second = second, .span = {10, 20}});
      EXPECT_LE(difference(output, expected).largest, share == 0 || share == 1 ? 0 : 0.51) << second;
    }
  }
}

TEST_P(Layers, ABlendMayShareItsTileWithABlur) {
  const Image input = scene(format_of({200, 90}));
  RunOptions options{.second = 1};
  const Image fused = filtered("fade=in=3,blur=1", input, options);
  options.fuse = false;
  EXPECT_LE(difference(fused, filtered("fade=in=3,blur=1", input, options)).largest, 1);
}

TEST_P(Layers, PrimariesChangeInLinearLight) {
  // The matrix of BT.2087.
  constexpr std::array<std::array<double, 3>, 3> to_bt2020{
      {{0.627404, 0.329283, 0.043313}, {0.069097, 0.919540, 0.011362}, {0.016391, 0.088013, 0.895595}}};
  const Image input = scene(format_of({70, 30}, PixelFormat::rgb(12)));
  const Image expected = drawn(input.format, [&](int c, int x, int y) {
    double light = 0;
    for (int s = 0; s < 3; ++s) light += to_bt2020[c][s] * std::pow(input.planes[s].at(x, y) / 4095, 2.4);
    return 4095 * std::pow(light, 1 / 2.4);
  });
  const Image wide = filtered("color=primaries=bt2020", input);
  EXPECT_LE(difference(wide, expected).largest, 0.55);
  EXPECT_EQ(wide.format.color.primaries, Primaries::bt2020);
  EXPECT_EQ(difference(filtered("color=primaries=bt709", input), input).largest, 0);

  // sRGB's red in Display P3, as CSS Color 4 has it, and back.
  const FrameFormat srgb = tagged(format_of({8, 8}, PixelFormat::rgb()), Primaries::bt709, Transfer::srgb);
  const Image red = filtered("color=primaries=p3", flat(srgb, {255, 0, 0}));
  EXPECT_THAT(codes_at(red, {}), Pointwise(DoubleNear(0), {234, 51, 35}));
  EXPECT_EQ(red.format.color.transfer, Transfer::srgb);
  EXPECT_THAT(codes_at(filtered("color=primaries=bt709", flat(red.format, {255, 0, 0})), {}),
              Pointwise(DoubleNear(0), {255, 0, 0}));
}

TEST(Fade, OutNeedsALength) {
  EXPECT_THAT([] { make_plan(parse_chain("fade=out=1"), format_of({8, 8})); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("--duration")));
}

REELAY_TEST_ON(every_processor(), Layers);

}  // namespace
}  // namespace reelay::test
