// Whole chains: fused against unfused against the model, and CUDA against the CPU.

#include <cmath>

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

TEST(BothBackends, GiveTheSameBits) {
  if (!gpu()) GTEST_SKIP() << survey_gpus().why_none;
  const auto cpu = open_backend({BackendChoice::cpu}, {});
  if (!cpu->description().starts_with("AVX"))
    GTEST_SKIP() << "the same bits need fused multiply-adds, as in AVX2";
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const Image input = extremes(random_format(random, 400), seed + 1);
    const auto plan = make_plan(random_chain(random, 6, 400), input.format, {{}}, seed % 4 != 0);
    EXPECT_EQ(
        difference(run_guarded(*gpu(), plan, input).at(0), run_guarded(*cpu, plan, input).at(0)).largest, 0)
        << describe(*plan);
  }
}

}  // namespace
}  // namespace reelay::test
