// Which kernel a launch gets, and how it is cut into blocks. None of this needs a GPU.

#include "pipeline/cuda/tiling.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

using cuda::KernelVariant;
using cuda::LaunchTiling;

constexpr std::size_t hopper_kilobytes = 228;
constexpr PixelFormat nv12{Model::yuv, 8, {2, 2}, false, Packing::semi_planar};

/// Of a 1080p picture's first stage.
LaunchTiling tiling_of(const char* chain, PixelFormat pixels = {}, std::size_t kilobytes = hopper_kilobytes) {
  const auto plan = make_plan(parse_chain(chain), format_of({1920, 1080}, pixels));
  return cuda::tile_launch(*plan, plan->stages.front(), kilobytes << 10);
}

long jobs_with_blocks(const LaunchTiling& launch) {
  return std::ranges::count_if(launch.jobs, [](const auto& job) { return job.has_value(); });
}

TEST(Tiling, ALaunchGetsTheLeanestKernelThatCanDoIt) {
  EXPECT_EQ(tiling_of("resize=1280x720").variant, KernelVariant::resample_only);
  EXPECT_EQ(tiling_of("color=matrix=bt601,blur=1.5,sharpen=0.8").variant, KernelVariant::usual);
  EXPECT_EQ(tiling_of("sharpen").variant, KernelVariant::usual);
  EXPECT_EQ(tiling_of("sharpen=threshold=2").variant, KernelVariant::no_resample);
  EXPECT_EQ(tiling_of("blur=4").variant, KernelVariant::no_resample);
  EXPECT_EQ(tiling_of("blur=1.5", {}, 100).variant, KernelVariant::no_resample);
}

TEST(Tiling, OneBlockResizesCbAndCrThatTakeTurns) {
  EXPECT_EQ(jobs_with_blocks(tiling_of("resize=1280x720", nv12)), 2);
  EXPECT_EQ(jobs_with_blocks(tiling_of("crop=6:2:600:400,resize=300x200", nv12)), 2);
  EXPECT_EQ(jobs_with_blocks(tiling_of("resize=1280x720")), 3);
  EXPECT_EQ(jobs_with_blocks(tiling_of("flip,resize=1280x720", nv12)), 3);
}

TEST(Tiling, TwoBlocksFitEveryMultiprocessor) {
  for (const std::size_t kilobytes : {std::size_t{64}, std::size_t{100}, hopper_kilobytes}) {
    for (const char* chain : {"resize=960x540", "resize=3840x2160:lanczos", "resize=64x36", "blur=1.5",
                              "blur=4,sharpen=1", "color=matrix=bt601,sharpen"}) {
      for (const auto& job : tiling_of(chain, nv12, kilobytes).jobs) {
        // The driver keeps a kilobyte for each block.
        EXPECT_LE(2 * (job.value_or(cuda::Tiling{}).shared_bytes + 1024), kilobytes << 10) << chain;
      }
    }
  }
}

}  // namespace
}  // namespace reelay::test
