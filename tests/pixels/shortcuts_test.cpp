// The CPU has faster ways for plain rows of bytes, and tiles that follow its threads. Neither may change a
// bit.

#include <fmt/core.h>

#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

class Shortcuts : public OnProcessor {
 protected:
  /// Packed samples, in and out, take the general way.
  void expect_the_same_packed(const std::string& chain, const std::vector<Image>& planar) {
    std::vector<Image> packed = planar;
    for (Image& frame : packed) frame.format.pixels.packing = Packing::rgb;
    const OutputRequest request{.choose_format = [](const ChainOutput& offer) {
      FrameFormat format = offer.format;
      format.pixels.packing = Packing::rgb;
      return format;
    }};
    const auto around = [](std::span<const Image> frames) {
      return RunOptions{.misalignment = 1, .before = frames.first(1), .after = frames.last(1)};
    };
    const auto plan = make_plan(parse_chain(chain), packed[1].format, {request});
    EXPECT_EQ(difference(filtered(chain, planar[1], around(planar)),
                         run_guarded(*backend_, plan, packed[1], around(packed)).at(0))
                  .largest,
              0)
        << chain << " at " << to_string(planar[1].format.size);
  }
};

TEST_P(Shortcuts, GiveTheBitsOfTheGeneralWay) {
  // Around the widths of a block of vectors, and wider than any tile.
  for (const Size size : {Size{31, 33}, Size{64, 52}, Size{65, 70}, Size{143, 49}, Size{2112, 12}}) {
    const FrameFormat format = format_of(size, PixelFormat::rgb());
    const std::vector frames{scene(format, 1), with_noise(scene(format, 1), 30, 2), extremes(format)};
    for (const char* chain :
         {"resize=128x48", "resize=201x77:lanczos", "blur=1", "blur=3", "sharpen=4", "sharpen=1:threshold=6",
          "adjust=contrast=1.7", "adjust=saturation=3", "adjust=gamma=1.8", "deinterlace=order=bff",
          "rotate=90", "rotate=270", "resize=1056x7:bilinear", "resize=1056x7:nearest"}) {
      expect_the_same_packed(chain, frames);
    }
  }
}

TEST_P(Shortcuts, ShiftAndHalveChromaAsTheGeneralWayDoes) {
  for (const Size size : {Size{150, 150}, Size{299, 21}, Size{3000, 10}}) {
    const Image planar = extremes(format_of(size));
    Image paired = planar;
    paired.format.pixels.packing = Packing::semi_planar;
    for (const char* chain : {"rotate=90", "flip", "crop=1:1:141:7", "adjust=temperature=1"})
      EXPECT_EQ(difference(filtered(chain, planar), filtered(chain, paired)).largest, 0) << chain;

    const Image rgb = extremes(format_of(size, PixelFormat::rgb()));
    Image packed = rgb;
    packed.format.pixels.packing = Packing::rgb;
    EXPECT_EQ(
        difference(filtered("color=format=yuv420p", rgb), filtered("color=format=yuv420p", packed)).largest,
        0);
  }
}

TEST_P(Shortcuts, MapEveryCodeAlongAnyLine) {
  const std::vector frames(3,
                           drawn(format_of({256, 1}, PixelFormat::rgb()), [](int, int x, int) { return x; }));
  for (int step = 0; step <= 160; ++step)
    expect_the_same_packed(fmt::format("adjust=exposure={}:contrast={}", step % 9 - 4, step / 40.0), frames);
}

REELAY_TEST_ON(every_processor(), Shortcuts);

TEST(Tiles, DoNotShowInTheResult) {
  const auto one = open_backend({.choice = BackendChoice::cpu, .threads = 1}, {});
  const auto all = open_backend({.choice = BackendChoice::cpu}, {});
  if (all->description() == one->description()) GTEST_SKIP() << "this machine has one core";
  const Image input = scene(format_of({1300, 302}));
  for (const char* chain : {"resize=1000x70,color=matrix=bt601,blur=1.5,sharpen=0.8", "rotate=90", "blur=1.5",
                            "blur=5", "sharpen=2", "resize=1300x400,sharpen",
                            "blur=1,sharpen,blur=0.5,sharpen=0.3", "color=matrix=bt2020,blur=1.5,sharpen"}) {
    const auto plan = make_plan(parse_chain(chain), input.format);
    EXPECT_EQ(difference(run_guarded(*one, plan, input).at(0), run_guarded(*all, plan, input).at(0)).largest,
              0)
        << chain;
  }
}

}  // namespace
}  // namespace reelay::test
