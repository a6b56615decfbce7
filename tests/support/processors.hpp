#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "pipeline/backend.hpp"
#include "pipeline/picture_source.hpp"
#include "pipeline/plan/planner.hpp"
#include "tests/support/pictures.hpp"

namespace reelay::test {

/// CUDA, or the CPU with one instruction set.
struct Processor {
  std::string name;
  std::int64_t highway_target = 0;  ///< 0 for CUDA.
};

/// All that this build has code for.
std::vector<Processor> every_processor();
/// The CPU as a user would get it, and CUDA.
std::vector<Processor> both_backends();

/// The one CUDA back end of this process. Null without a GPU, unless REELAY_REQUIRE_GPU is set: then it
/// throws.
std::shared_ptr<Backend> gpu();

struct RunOptions {
  bool fuse = true;
  int misalignment = 0;           ///< Samples by which every plane and pitch misses a round address.
  bool bottom_up = false;         ///< The input's pitches are negative.
  std::span<const Image> before;  ///< The frames that lead up to the input, in their order.
  std::span<const Image> after;
  int field = 0;   ///< 1 for the second frame that is made from the input.
  int second = 0;  ///< The input's time. Frames are a second apart.
  TimeSpan span{0, INFINITY};
  Pictures pictures;
};

/// Runs a plan on frames in the back end's device memory, and fails the test if a byte around an output
/// changes.
std::vector<Image> run_guarded(Backend& backend, const std::shared_ptr<const Plan>& plan, const Image& input,
                               const RunOptions& options = {});

/// A test that runs on each of some processors, and is skipped on those that this machine lacks.
class OnProcessor : public testing::TestWithParam<Processor> {
 protected:
  void SetUp() override;
  void TearDown() override;

  Image filtered(std::string_view chain, const Image& input, const RunOptions& options = {});
  /// What an output that asks for `target` gets.
  Image delivered(const Image& input, const FrameFormat& target, const RunOptions& options = {});

  std::shared_ptr<Backend> backend_;
};

/// The same, where the processor called "fake" is a `FakeGpu`.
class OnProcessorOrFake : public OnProcessor {
 protected:
  void SetUp() override;
};

inline void PrintTo(const Processor& processor, std::ostream* stream) { *stream << processor.name; }

}  // namespace reelay::test

/// Instantiates a fixture that derives from `OnProcessor`.
#define REELAY_TEST_ON(processors, fixture) \
  INSTANTIATE_TEST_SUITE_P(, fixture, testing::ValuesIn(processors), testing::PrintToStringParamName())
