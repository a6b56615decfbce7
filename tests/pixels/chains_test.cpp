// Whole chains: fused against unfused against the model, and CUDA against the CPU.

#include <cmath>

#include "pipeline/plan/plan.hpp"
#include "tests/pixels/cubes.hpp"
#include "tests/support/model.hpp"
#include "tests/support/processors.hpp"
#include "tests/support/random_chain.hpp"

namespace reelay::test {
namespace {

using Chains = OnProcessor;

TEST_P(Chains, RandomOnesMatchTheModelFusedAndUnfused) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    std::mt19937 random(seed);
    const Image input = scene(random_format(random, 110), seed + 1);
    const Chain chain = random_chain(random, 5, 110);
    const Image expected = model_of(chain, input);
    for (const bool fuse : {true, false}) {
      // Rounding to 8 bits costs 59 dB once; this allows for five times, sharpened in between.
      EXPECT_GE(difference(filtered(to_string(chain), input, {.fuse = fuse}), expected).psnr, fuse ? 48 : 46)
          << to_string(chain) << " on " << to_string(input.format) << (fuse ? "" : ", unfused");
    }
  }
}

TEST_P(Chains, TheReferenceChainMatchesTheModel) {
  const char* chain = "resize=720x180,color=matrix=bt601,blur=1.5,sharpen=0.8";
  const Image input = scene(format_of({1080, 270}));
  const Difference error = difference(filtered(chain, input), model_of(parse_chain(chain), input));
  EXPECT_GE(error.psnr, 56);
  EXPECT_LE(error.largest, 1.5);
}

TEST_P(Chains, TheLongestOneRuns) {
  std::string chain = "blur=0.5";
  for (int i = 1; i < max_filters; ++i) chain += i % 2 == 0 ? ",blur=0.5" : ",sharpen=0.3";
  const Image input = flat(format_of({40, 30}), {77, 99, 150});
  for (const bool fuse : {true, false})
    EXPECT_EQ(difference(filtered(chain, input, {.fuse = fuse}), input).largest, 0);
}

REELAY_TEST_ON(both_backends(), Chains);

class BothBackends : public testing::Test {
 protected:
  void SetUp() override {
    if (!gpu()) GTEST_SKIP() << survey_gpus().why_none;
    if (!cpu_->description().starts_with("AVX"))
      GTEST_SKIP() << "the same bits need fused multiply-adds, as in AVX2";
  }

  void expect_same_bits(const std::shared_ptr<const Plan>& plan, const Image& input,
                        const RunOptions& options = {}) {
    EXPECT_EQ(difference(run_guarded(*gpu_, plan, input, options).at(0),
                         run_guarded(*cpu_, plan, input, options).at(0))
                  .largest,
              0)
        << describe(*plan);
  }

  void expect_same_bits_for_random_chains(unsigned count) {
    for (unsigned seed = 0; seed < count; ++seed) {
      std::mt19937 random(seed);
      const Image input = extremes(random_format(random, 400), seed + 1);
      expect_same_bits(make_plan(random_chain(random, 6, 400), input.format, {{}}, seed % 4 != 0), input);
    }
  }

  std::shared_ptr<Backend> gpu_ = gpu();
  std::shared_ptr<Backend> cpu_ = open_backend({BackendChoice::cpu}, {});
};

TEST_F(BothBackends, GiveTheSameBits) { expect_same_bits_for_random_chains(200); }

TEST_F(BothBackends, GiveTheSameBitsWithASmallerGpusSharedMemory) {
  for (const std::size_t kilobytes : {64, 100}) {
    gpu_ = make_cuda_backend(0, kilobytes << 10);
    expect_same_bits_for_random_chains(100);
  }
}

/// These ratios have unrolled loops, which meet the general ones at the edges and on the other axis.
TEST_F(BothBackends, GiveTheSameBitsForShrinksByThreeToTwoAndTwoToOne) {
  for (const int depth : {8, 10}) {
    const FrameFormat format = format_of({1932, 1092}, PixelFormat::yuv({2, 2}, depth));
    for (const char* chain :
         {"resize=1288x728", "resize=966x546", "resize=966x728,sharpen", "resize=1288x100", "resize=20x546",
          "rotate=90,resize=546x966", "crop=2:2:30:18,resize=20x12"})
      expect_same_bits(make_plan(parse_chain(chain), format), extremes(format));
  }
}

/// Pictures from NVDEC and cameras, which have loads of their own.
TEST_F(BothBackends, GiveTheSameBitsForInterleavedPlanes) {
  const std::vector<PixelFormat> formats{{Model::yuv, 8, {2, 2}, false, Packing::semi_planar},
                                         {Model::yuv, 10, {2, 2}, false, Packing::semi_planar},
                                         {Model::yuv, 16, {2, 1}, false, Packing::semi_planar},
                                         {Model::yuv, 8, {2, 1}, false, Packing::yuyv},
                                         {Model::yuv, 8, {2, 1}, false, Packing::uyvy}};
  for (const PixelFormat& pixels : formats) {
    FrameFormat format = format_of({384, 216}, pixels);
    format.color.transfer = Transfer::hlg;
    for (const char* chain : {"resize=256x144", "resize=192x108", "resize=192x108:lanczos",
                              "resize=128x72,sharpen", "resize=500x300", "crop=6:2:300:200,resize=150x100",
                              "color=matrix=bt2020,blur=1", "tonemap", "denoise", "flip"}) {
      for (const int misalignment : {0, 2})
        expect_same_bits(make_plan(parse_chain(chain), format), extremes(format),
                         {.misalignment = misalignment});
    }
  }
}

/// One block resizes both, unless the shrink is too steep, or they are turned or treated differently.
TEST_F(BothBackends, GiveTheSameBitsForResizedCbAndCrThatTakeTurns) {
  for (const int depth : {8, 10}) {
    for (const Size size : {Size{1284, 132}, Size{1001, 75}}) {
      const FrameFormat format = format_of(size, {Model::yuv, depth, {2, 2}, false, Packing::semi_planar});
      for (const char* chain :
           {"resize=856x88", "resize=642x66", "resize=333x51", "resize=2001x151", "resize=80x8", "resize=8x8",
            "crop=2:2:600:60,resize=400x40", "crop=3:1:601:61,resize=300x30", "flip,resize=642x66",
            "rotate=180,resize=642x66", "rotate=90,resize=66x642", "resize=642x66,adjust=saturation=0.5",
            "resize=642x66,adjust=temperature=0.3"})
        expect_same_bits(make_plan(parse_chain(chain), format), extremes(format));
    }
  }
}

TEST_F(BothBackends, GiveTheSameBitsForTheEverydayFilters) {
  const TemporaryCube cube(random_cube_text(7, 5));
  const TemporaryCube plain_cube(random_cube_text(0, 9));
  const std::vector<std::string> chains{"tonemap",
                                        "deinterlace",
                                        "deinterlace=rate=field,denoise",
                                        "denoise=12",
                                        "denoise,deinterlace",
                                        cube.chain(),
                                        "tonemap," + plain_cube.chain(),
                                        plain_cube.chain() + ":strength=0.6," + plain_cube.chain(),
                                        "tonemap,color=primaries=p3," + cube.chain() + ",adjust=gamma=0.8",
                                        "adjust=0.4:1.2:0.7:1.6:0.3:-0.2",
                                        "pad=130x90:fill=blur",
                                        "pad=77x101:fill=#3080c0",
                                        "rotate=90,flip",
                                        "crop=1:3:50:41",
                                        "redact=3:1:70:37:fill=mosaic",
                                        "redact=2:5:20:9:start=1,blur=1"};
  for (unsigned seed = 0; seed < 12 * chains.size(); ++seed) {
    std::mt19937 random(seed);
    FrameFormat format = random_format(random, 200);
    format.size = {format.size.width + 4, format.size.height + 4};
    format.color.transfer = seed % 2 == 0 ? Transfer::pq : Transfer::hlg;
    format.fields = seed % 3 == 0 ? FieldOrder::bottom_first : FieldOrder::top_first;
    const Image still = seed % 5 == 0 ? extremes(format) : scene(format);
    std::vector<Image> frames;
    for (unsigned i = 0; i < 5; ++i) frames.push_back(with_noise(still, 2.0 + 2 * i, i));
    const auto plan = make_plan(parse_chain(chains[seed % chains.size()]), format);
    expect_same_bits(plan, frames[3],
                     {.before = std::span(frames).first(seed % 4),
                      .after = std::span(frames).last(seed / 4 % 2),
                      .field = static_cast<int>(seed) % (plan->changes_rate() ? 2 : 1),
                      .second = static_cast<int>(seed % 2)});
  }
}

}  // namespace
}  // namespace reelay::test
