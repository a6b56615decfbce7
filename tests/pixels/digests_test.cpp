// Pins the bits of every filter, so that a change shows without a GPU. A commit that changes a digest says
// why.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include <numeric>
#include "filters/core/picture/cues.hpp"
#include "filters/subtitles/subtitles.hpp"
#include "pipeline/pipeline.hpp"
#include "tests/pixels/cubes.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/models_folder.hpp"
#include "tests/support/portrait.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

struct Pinned {
  const char* chain;
  std::uint64_t fused;
  std::uint64_t unfused;
};

// `lut` stands for that filter with a table of the test's own.
constexpr auto pinned = std::to_array<Pinned>({
    {"resize=100x44", 0x583c27ae542b35bc, 0x583c27ae542b35bc},
    {"resize=201x97:method=lanczos", 0x0aa0ed3c2c785998, 0x0aa0ed3c2c785998},
    {"resize=64x64:bilinear:fit=cover", 0xf5d032e5dbf7ea2c, 0xf5d032e5dbf7ea2c},
    {"resize=x30:nearest", 0xb5a6b1246d98df41, 0xb5a6b1246d98df41},
    {"crop=1:3:50:41", 0xb8b8f20f96d13c4e, 0xb8b8f20f96d13c4e},
    {"pad=90x90:fill=#3080c0", 0x5b7eebd25b15d974, 0x5b7eebd25b15d974},
    {"pad=200x70:fill=blur", 0xb94e5c969f426df3, 0xd02d4d6825d8e27f},
    {"rotate=90", 0xb0bcbf6172aaad97, 0xb0bcbf6172aaad97},
    {"flip=both", 0x76ae7568e81d2aad, 0x76ae7568e81d2aad},
    {"color=matrix=bt601:range=full", 0xa75d7077ad1c7868, 0xa75d7077ad1c7868},
    {"color=format=rgb16", 0x9b78c327f55f1bdc, 0x9b78c327f55f1bdc},
    {"color=format=yuv420p", 0x18cb2e1cb9dd9846, 0x18cb2e1cb9dd9846},
    {"adjust=0.4:1.2:0.7:1.6:0.3:-0.2", 0x02b90233f610b781, 0x02b90233f610b781},
    {"lut", 0xe10d82520add5641, 0xe10d82520add5641},
    {"tonemap", 0xc7fdf4dc26588405, 0xc7fdf4dc26588405},
    {"blur=1.5", 0xd7a322c608a25940, 0xd7a322c608a25940},
    {"blur=20", 0x262cf836f2f75901, 0x262cf836f2f75901},
    {"sharpen=0.8:threshold=2", 0xd17489d5ea6ff354, 0xd17489d5ea6ff354},
    {"denoise=6", 0x2d1be3a8905caa27, 0x2d1be3a8905caa27},
    {"deinterlace", 0xa0f394ee51981a31, 0xa0f394ee51981a31},
    {"deinterlace=field", 0xb88ef8370d784279, 0xb88ef8370d784279},
    {"redact=3:1:70:37:fill=mosaic", 0x25f72e23cd8549df, 0x25f72e23cd8549df},
    {"redact=2:5:20:9:start=0.08:end=0.2", 0xe26774e7ab8b5c00, 0xe26774e7ab8b5c00},
    {"overlay=logo:x=3:y=-2:opacity=0.7", 0xefd32632bfe174a3, 0xefd32632bfe174a3},
    {"overlay=video:center:size=x20:start=0.1", 0xd4cc64f2dfd8634d, 0xd4cc64f2dfd8634d},
    {"fade=in=0.1:out=0.12:color=#3080c0", 0x456bba711601fab6, 0x456bba711601fab6},
    {"fps=60", 0x34371012cf2ff22b, 0x34371012cf2ff22b},
    {"color=primaries=p3", 0xf2c08396d12712be, 0xf2c08396d12712be},
    {"key=#40c060", 0x664e7413e1c1f896, 0x664e7413e1c1f896},
    {"key=blue:behind=none", 0x26bbed60ad5401d5, 0x26bbed60ad5401d5},
    {"key=behind=video", 0x90cd80bd1e082e13, 0x90cd80bd1e082e13},
    {"deinterlace=film", 0xae558c5e6e1243a9, 0xae558c5e6e1243a9},
    {"subtitles=track=1", 0x8b38b737d1d3e883, 0x8b38b737d1d3e883},
    {"grid=120x90", 0xf48daeeac8efeea4, 0xf48daeeac8efeea4},
    {"overlay=video,denoise=6,fps=15,fade=in=0.2,blur=1", 0x038741d3a874bee4, 0x5f6cf81cf77f0b29},
    {"resize=100x44,color=matrix=bt601,blur=1.5,sharpen=0.8", 0x623883d1a49c0559, 0x5dc3f40079b94f73},
    {"resize=100x44,denoise=6", 0x0b00b4336819e52d, 0x0b00b4336819e52d},
    {"sharpen,crop=2:2:99:40,denoise=6,blur=1", 0xcd931c15988c9c7e, 0xcd931c15988c9c7e},
    {"denoise=6,denoise=6,denoise=6", 0xb7b210a905a99c86, 0xb7b210a905a99c86},
    {"denoise=6,deinterlace=field:order=bff", 0xcd56c81f23cdab9b, 0xcd56c81f23cdab9b},
    {"deinterlace=field,resize=100x44,denoise=6", 0xf1fa64edb1b6fa96, 0xf1fa64edb1b6fa96},
    {"deinterlace=field,deinterlace=order=tff", 0x2b79df89ccf12692, 0x2b79df89ccf12692},
    {"deinterlace,tonemap,adjust=gamma=1.2,pad=100x100,sharpen", 0x8bd855e813d0c3a2, 0x8bd855e813d0c3a2},
});

constexpr auto pinned_with_models = std::to_array<Pinned>({
    {"background", 0xb1130cecde036d60, 0xb1130cecde036d60},
    {"background=none", 0x8785862d0af1ca9b, 0x8785862d0af1ca9b},
    {"background=logo", 0xf3ce88b2d59a373c, 0xf3ce88b2d59a373c},
    {"faces=detail=160", 0x1ed547dc22c38741, 0x1ed547dc22c38741},
    {"faces=blur:detail=160,follow=99x120", 0x144b6e2195c2725c, 0x144b6e2195c2725c},
    {"follow=20x12", 0xb6eff93e69647956, 0xb6eff93e69647956},
});

/// Interlaced 8-bit 4:2:0, 10-bit 4:2:2 in PQ, and RGB with alpha at an odd size.
std::array<FrameFormat, 3> pinned_formats() {
  std::array formats{format_of({150, 66}), format_of({132, 70}, PixelFormat::yuv({2, 1}, 10)),
                     format_of({113, 51}, PixelFormat::rgb())};
  formats[0].fields = FieldOrder::top_first;
  formats[1].fields = FieldOrder::bottom_first;
  formats[1].color.transfer = Transfer::pq;
  formats[2].pixels.alpha = true;
  return formats;
}

/// Blocks that move under noise, from whole numbers alone, so that every system draws the same.
std::vector<Frame> pinned_clip(const FrameFormat& format) {
  std::minstd_rand random(1);
  std::vector<Frame> frames;
  for (int i = 0; i < 7; ++i) {
    const auto code = [&](int c, int x, int y) {
      const int block = (x + (x > 40 ? 3 * i : 0)) / 13 * 53 + y / 9 * 31 + c * 70;
      return (20 + block % 200 + static_cast<int>(random() % 13)) << (format.pixels.depth - 8);
    };
    frames.emplace_back(to_frame(drawn(format, code))).time = {i, 1, {1, 25}};
  }
  return frames;
}

std::vector<Frame> pinned_portrait(const FrameFormat& format) {
  return as_clip({portrait(format, {-20, -16}), portrait(format, {-23, -15})});
}

/// One picture with soft edges, for a few frames.
class PinnedCues : public PictureList {
 public:
  PinnedCues() : PictureList({Frame{}}) {
    Sprite sprite{{31, 9}, std::vector<std::uint8_t>(std::size_t{31} * 9)};
    std::iota(sprite.indexes.begin(), sprite.indexes.end(), 0);
    for (std::uint32_t i = 0; i < sprite.palette.size(); ++i) sprite.palette[i] = i * 0x01'03'07'0dU;
    cues_->images.push_back({{0.05, 0.17}, {100, 50}, {21, 30}, sprite});
  }

  std::shared_ptr<const Cues> cues() const override { return cues_; }

 private:
  std::shared_ptr<Cues> cues_ = std::make_shared<Cues>();
};

/// Frames that bring eleven inputs of the three formats. One never has a frame, and one loses its signal.
std::vector<Frame> joined_clip(Backend& backend) {
  auto formats = std::make_shared<JoinedFormats>(JoinedFormats{{11, std::nullopt}});
  std::vector<JoinedFrames> joined(7, {std::vector<Frame>(11)});
  for (std::size_t input = 0; input < 10; ++input) {
    const std::vector<Frame> clip = pinned_clip(pinned_formats()[input % 3]);
    formats->inputs[input] = {clip[0].format, clip[0].format};
    for (std::size_t i = 0; i < joined.size(); ++i) {
      joined[i].inputs[input] = backend.copy(clip[input % 2 == 0 ? i : i / 2], backend.device_pool());
      joined[i].without_signal = i == 3 || i == 4 ? 2 : 0;
    }
  }
  std::vector<Frame> frames;
  for (const JoinedFrames& all : joined) {
    Frame& frame = frames.emplace_back(all.inputs[0]);
    frame.format.joined = formats;
    frame.joined = std::make_shared<JoinedFrames>(all);
  }
  return frames;
}

class Digests : public OnProcessor {
 protected:
  using Draw = std::vector<Frame> (*)(const FrameFormat&);

  void SetUp() override {
    OnProcessor::SetUp();
    if (backend_ && !backend_->cuda_device() && !backend_->description().starts_with("AVX"))
      GTEST_SKIP() << "the same bits need fused multiply-adds, as in AVX2";
  }

  void expect_pinned(const Pinned& entry, const Chain& chain, Draw draw) {
    const auto row = [](const Pinned& of) {
      return fmt::format(R"({{"{}", {:#018x}, {:#018x}}},)", of.chain, of.fused, of.unfused);
    };
    const std::string found = row({entry.chain, digest_of(chain, true, draw), digest_of(chain, false, draw)});
    EXPECT_TRUE(found == row(entry)) << "now " << found;
  }

 private:
  std::uint64_t digest_of(const Chain& chain, bool fuse, Draw draw) {
    std::uint64_t hash = 0;
    for (const FrameFormat& format : pinned_formats()) {
      const auto sink = std::make_shared<RecordingSink>();
      Pipeline pipeline(backend_, std::make_shared<FrameList>(draw(format)),
                        {.chain = chain, .fuse = fuse, .pictures = pictures_, .slates = {{"clip", {30, 1}}}},
                        {});
      pipeline.attach(sink);
      pipeline.start();
      pipeline.wait();
      for (const std::uint64_t frame : sink->digests) hash = hash * 31 + frame;
    }
    return hash;
  }

  const Pictures pictures_{
      {"logo", std::make_shared<PictureList>(std::vector{pinned_clip(pinned_formats()[2])[0]})},
      {"video", std::make_shared<PictureList>(pinned_clip(pinned_formats()[1]), 0.07)},
      {CueRequest{.encoding = "UTF-8", .track = 1}.name(), std::make_shared<PinnedCues>()}};
};

TEST_P(Digests, AreThePinnedOnes) {
  const TemporaryCube cube(random_cube_text(7, 5));
  for (const Pinned& entry : pinned)
    expect_pinned(entry, parse_chain(entry.chain == std::string_view("lut") ? cube.chain() : entry.chain),
                  pinned_clip);
}

TEST_P(Digests, OfPeopleAreThePinnedOnes) {
  SKIP_WITHOUT_MODELS();
  for (const Pinned& entry : pinned_with_models)
    expect_pinned(entry, parse_chain(entry.chain), pinned_portrait);
}

// Letters depend on the fonts that are installed, so these have no pins.
TEST_P(Digests, OfLettersAreThoseOfOneThread) {
  const auto digests = [](const std::shared_ptr<Backend>& backend, const Settings& settings) {
    const auto sink = std::make_shared<RecordingSink>();
    Pipeline pipeline(backend, std::make_shared<FrameList>(joined_clip(*backend)), settings, {});
    pipeline.attach(sink);
    pipeline.start();
    pipeline.wait();
    EXPECT_LE(pipeline.stats().submits.captures.count, settings.lanes);
    return sink->digests;
  };
  for (const char* text :
       {"text={frame}:size=30",
        "text=Still:box=red,denoise,deinterlace=field,text={frame},grid=400x300:labels=on"}) {
    const std::vector<std::uint64_t> expected = digests(make_cpu_backend(1), {parse_chain(text)});
    EXPECT_GE(expected.size(), 7U);
    for (const Mode mode : {Mode::graph, Mode::stream}) {
      for (const int lanes : {1, 4})
        EXPECT_EQ(digests(backend_, {.chain = parse_chain(text), .mode = mode, .lanes = lanes}), expected)
            << text;
    }
  }
}

REELAY_TEST_ON(every_processor(), Digests);

TEST(PinnedDigests, CoverEveryFilter) {
  for (const FilterDescriptor& filter : catalog()) {
    if (filter.name == "text") continue;  // See above.
    const auto begins_with_it = [&](std::string_view chain) { return chain.starts_with(filter.name); };
    const auto list = filter.models.empty() ? std::span<const Pinned>(pinned) : pinned_with_models;
    EXPECT_TRUE(std::ranges::any_of(list, begins_with_it, &Pinned::chain)) << filter.name;
  }
}

}  // namespace
}  // namespace reelay::test
