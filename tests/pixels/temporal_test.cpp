// deinterlace and denoise, on one frame and its neighbours.

#include <algorithm>
#include <cmath>
#include <valarray>

#include "filters/core/passes/body.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

using Temporal = OnProcessor;

/// Smooth waves that move three pixels to the right with each field.
Image waves(const FrameFormat& format, int field) {
  return drawn(format, [&](int c, int x, int y) {
    return std::round(std::ldexp(128 + 80 * std::sin((x - 3 * field) / 5.0 + c) * std::cos(y / 6.0),
                                 format.pixels.depth - 8));
  });
}

/// Three frames, each woven from two pictures.
std::vector<Image> woven(FrameFormat format, FieldOrder order, const std::function<Image(int)>& picture) {
  format.fields = order;
  std::vector<Image> frames;
  for (int frame = 0; frame < 3; ++frame) {
    const std::array fields{picture(2 * frame), picture(2 * frame + 1)};
    frames.push_back(drawn(format, [&](int c, int x, int y) {
      return fields.at((y + (order == FieldOrder::top_first ? 0 : 1)) % 2).planes[c].at(x, y);
    }));
  }
  return frames;
}

RunOptions around(std::span<const Image> frames, std::size_t index, int field = 0) {
  return {.before = frames.first(index), .after = frames.subspan(index + 1), .field = field};
}

TEST_P(Temporal, DeinterlaceGivesAStillPictureBackExactly) {
  for (const Size size : {Size{70, 37}, Size{3, 4}, Size{1, 1}}) {
    const Image still = extremes(format_of(size));
    const auto frames = woven(still.format, FieldOrder::top_first, [&](int) { return Image(still); });
    for (int field = 0; field < 6; ++field) {
      const Image output =
          filtered("deinterlace=field", frames[field / 2], around(frames, field / 2, field % 2));
      EXPECT_EQ(difference(output, still).largest, 0) << field;
      EXPECT_EQ(output.format, still.format);
    }
  }
}

TEST_P(Temporal, DeinterlaceRecoversEachFieldsPicture) {
  for (const auto& [order, depth] : {std::pair{FieldOrder::top_first, 8}, {FieldOrder::bottom_first, 10}}) {
    const FrameFormat format = format_of({140, 76}, PixelFormat::yuv({2, 2}, depth));
    const auto frames = woven(format, order, [&](int field) { return waves(format, field); });
    ASSERT_LE(difference(frames[1], waves(format, 2)).psnr, 25);
    for (int field = 0; field < 6; ++field) {
      const Image output =
          filtered("deinterlace=field", frames[field / 2], around(frames, field / 2, field % 2));
      EXPECT_GE(difference(output, waves(format, field)).psnr, 42) << field;
      const int kept_row = (field + (order == FieldOrder::top_first ? 0 : 1)) % 2;
      for (int x = 0; x < 140; ++x)
        ASSERT_EQ(output.planes[0].at(x, kept_row), frames[field / 2].planes[0].at(x, kept_row));
    }
    EXPECT_GE(difference(filtered("deinterlace", frames[1], around(frames, 1)), waves(format, 2)).psnr, 42);
    EXPECT_GE(difference(filtered("deinterlace", frames[1]), waves(format, 2)).psnr, 42)
        << "a frame on its own";
  }
}

/// A sample of the row that one field of the middle frame lacks.
double made_up(std::span<const Image> frames, int field, int c, Point at) {
  const auto row = [&](int frame, int dy) {
    const Samples& plane = frames[frame].planes[c];
    return plane.at(at.x, reflect(at.y + dy, plane.size.height));
  };
  const auto kept = [&](int dy) { return row(1, dy); };
  const auto still = [&](int dy) { return (row(field, dy) + row(field + 1, dy)) / 2; };
  const auto change_in = [&](int frame) {
    return std::abs(row(frame, -1) - kept(-1)) + std::abs(row(frame, 1) - kept(1));
  };
  const double change = std::abs(row(field, 0) - row(field + 1, 0));
  const double motion = std::max({change, change_in(0), change_in(2)}) / 2;
  if (motion < 1) return still(0);

  const auto teeth = [&](double sign) {
    return std::min({sign * (still(0) - kept(-1)), sign * (still(0) - kept(1)),
                     std::max(sign * (still(-2) - kept(-1)), sign * (still(2) - kept(1)))});
  };
  const double freedom = std::max({motion, teeth(1), teeth(-1)});
  const double near = kept(-1) + kept(1);
  const double far = kept(-3) + kept(3);
  const double detail = 0.34 * still(0) - 0.232 * (still(-2) + still(2)) + 0.062 * (still(-4) + still(4));
  const double guess =
      std::abs(kept(-1) - kept(1)) > change ? 0.526 * near - 0.026 * far + detail : 0.6 * near - 0.1 * far;
  return std::clamp(guess, still(0) - freedom, still(0) + freedom);
}

TEST_P(Temporal, DeinterlaceMatchesItsDefinition) {
  for (const int depth : {8, 10}) {
    const FrameFormat format = format_of({128, 30}, PixelFormat::yuv({2, 2}, depth));
    // Only the right part moves, so that every branch is taken.
    const auto frames = woven(format, FieldOrder::top_first, [&](int field) {
      const std::array parts{scene(format), with_noise(waves(format, field), 20, field)};
      return drawn(format, [&](int c, int x, int y) { return parts.at(x < 20 ? 0 : 1).planes[c].at(x, y); });
    });
    for (const int field : {0, 1}) {
      const Image expected = drawn(format, [&](int c, int x, int y) {
        return y % 2 == field
                   ? frames[1].planes[c].at(x, y)
                   : std::clamp<double>(made_up(frames, field, c, {x, y}), 0, format.pixels.max_code());
      });
      EXPECT_LE(
          difference(filtered("deinterlace=field", frames[1], around(frames, 1, field)), expected).largest,
          0.51);
    }
  }
}

TEST_P(Temporal, DeinterlaceFollowsTheFlagsUnlessAnOrderIsGiven) {
  const FrameFormat format = format_of({40, 20});
  auto frames = woven(format, FieldOrder::bottom_first, [&](int field) { return waves(format, field); });
  const Image expected = filtered("deinterlace", frames[1], around(frames, 1));
  for (Image& frame : frames) frame.format.fields = FieldOrder::progressive;
  EXPECT_EQ(difference(filtered("deinterlace", frames[1], around(frames, 1)), frames[1]).largest, 0);
  EXPECT_EQ(difference(filtered("deinterlace=order=bff", frames[1], around(frames, 1)), expected).largest, 0);
}

/// Flat blocks with hard edges.
Image blocks(const FrameFormat& format, int shift = 0) {
  return drawn(format, [&](int, int x, int y) {
    return std::ldexp(((x + shift) / 24 + y / 24) % 2 == 0 ? 60 : 190, format.pixels.depth - 8);
  });
}

TEST_P(Temporal, DenoiseRemovesNoiseAndMoreOfItWithEarlierFrames) {
  for (const int depth : {8, 10}) {
    const Image clean = blocks(format_of({140, 70}, PixelFormat::yuv({2, 2}, depth)));
    std::vector<Image> frames;
    for (unsigned seed = 0; seed < 4; ++seed) frames.push_back(with_noise(clean, 5, seed));
    const double noisy = difference(frames[3], clean).psnr;
    EXPECT_GE(difference(filtered("denoise=5", frames[3]), clean).psnr, noisy + 3);
    EXPECT_GE(difference(filtered("denoise=5", frames[3], around(frames, 3)), clean).psnr, noisy + 8);
  }
}

/// One sample of the last frame, with all earlier ones as its past.
double denoised(std::span<const Image> frames, int c, Point at, double variance) {
  const auto patch_of = [&](const Image& frame) {
    const Samples& plane = frame.planes[c];
    std::valarray<double> patch(9);
    for (int i = 0; i < 9; ++i)
      patch[i] = plane.at(std::clamp(at.x + i % 3 - 1, 0, plane.size.width - 1),
                          reflect(at.y + i / 3 - 1, plane.size.height));
    return patch;
  };
  std::valarray<double> patch(9);
  double total = 0;
  double squares = 0;
  for (const Image& frame : frames) {
    const std::valarray<double> change = patch_of(frame) - patch_of(frames.back());
    const double distance = (change * change).sum() + change.sum() * change.sum() / 4;
    const double weight = std::clamp(1.5 - distance / (40 * variance), 0.0, 1.0);
    patch += weight * patch_of(frame);
    total += weight;
    squares += weight * weight;
  }
  patch /= total;
  const std::valarray<double> uneven = patch_of(frames.back()) - patch_of(frames.back()).sum() / 9;
  const double detail = std::max((uneven * uneven).sum() - 8 * variance, 0.0) / 9;
  const double noise = variance * squares / (total * total);
  return std::lerp(patch[4], patch.sum() / 9, noise / (noise + detail));
}

TEST_P(Temporal, DenoiseMatchesItsDefinition) {
  std::vector<Image> frames;
  for (int i = 0; i < 4; ++i) frames.push_back(with_noise(blocks(format_of({45, 30}), i), 6, i));
  const Image expected =
      drawn(frames[0].format, [&](int c, int x, int y) { return denoised(frames, c, {x, y}, 36); });
  EXPECT_LE(difference(filtered("denoise=6", frames[3], around(frames, 3)), expected).largest, 0.51);
}

TEST_P(Temporal, DenoiseKeepsEdgesAndLeavesNoTrail) {
  const FrameFormat format = format_of({100, 50});
  const std::vector frames{blocks(format, 9), blocks(format, 6), blocks(format, 3), blocks(format)};
  EXPECT_LE(difference(filtered("denoise", frames[3], around(frames, 3)), frames[3]).largest, 1);
}

TEST_P(Temporal, DenoiseShowsNothingFromBeforeACut) {
  const FrameFormat format = format_of({50, 30});
  // Only 12 codes apart, which is as faint as a ghost can be and still be seen.
  const std::vector before(3, flat(format, {100, 116, 140}));
  const Image input = flat(format, {112, 128, 128});
  EXPECT_EQ(difference(filtered("denoise", input, {.before = before}), input).largest, 0);
}

TEST_P(Temporal, BodiesReadAnyMemoryLayout) {
  FrameFormat format = format_of({134, 22}, PixelFormat::yuv({2, 2}, 10));
  format.fields = FieldOrder::top_first;
  format.color.transfer = Transfer::pq;
  std::vector<Image> planar;
  for (unsigned seed = 0; seed < 3; ++seed) planar.push_back(with_noise(scene(format), 4, seed));
  std::vector<Image> packed = planar;
  for (Image& frame : packed) frame.format.pixels.packing = Packing::semi_planar;
  RunOptions awkward = around(packed, 1);
  awkward.misalignment = 1;
  awkward.bottom_up = true;
  for (const char* chain :
       {"deinterlace", "denoise", "tonemap", "flip=both,denoise", "crop=2:2:99:15,deinterlace"}) {
    EXPECT_EQ(difference(filtered(chain, packed[1], awkward), filtered(chain, planar[1], around(planar, 1)))
                  .largest,
              0)
        << chain;
  }
}

TEST_P(Temporal, NeighboursGoThroughTheEarlierFiltersToo) {
  const FrameFormat format = format_of({60, 32});
  const auto frames = woven(format, FieldOrder::top_first,
                            [&](int field) { return with_noise(waves(format, field / 4), 4, field); });
  std::vector<Image> fields;
  for (int field = 0; field < 6; ++field)
    fields.push_back(
        filtered("deinterlace=field,resize=40x20", frames[field / 2], around(frames, field / 2, field % 2)));
  for (int field = 0; field < 6; ++field) {
    EXPECT_EQ(difference(filtered("deinterlace=field,resize=40x20,denoise", frames[field / 2],
                                  around(frames, field / 2, field % 2)),
                         filtered("denoise", fields[field], around(fields, field)))
                  .largest,
              0)
        << field;
  }
}

REELAY_TEST_ON(every_processor(), Temporal);

}  // namespace
}  // namespace reelay::test
