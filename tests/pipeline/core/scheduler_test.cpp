#include "pipeline/scheduler.hpp"

#include <gtest/gtest.h>

#include <deque>

#include "pipeline/plan/plan.hpp"
#include "pipeline/sequencer.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/pictures.hpp"

namespace reelay::test {
namespace {

/// Feeds distinct frames from a pool that reuses a buffer the moment it is free, and checks each that comes
/// out.
class SchedulerOnFake : public testing::Test {
 protected:
  void submit(int frames, std::string_view chain, Mode mode, bool to_device = false) {
    if (std::exchange(chain_, chain) != chain) sequencer_.replan({});
    for (; frames > 0; --frames) {
      if (scheduler_.full()) retire();
      Frame input = gpu_.copy(to_frame(scene(format_, ++submitted_)), gpu_.host_pool());
      input.time.start = submitted_;
      expected_.push_back(digest_alone(gpu_, parse_chain(chain), input));
      FramePool& pool = to_device ? gpu_.device_pool() : gpu_.host_pool();
      sequencer_.push(std::move(input));
      ASSERT_TRUE(sequencer_.ready());
      Work work = sequencer_.take();
      work.outputs = {pool.take_frame(work.plan->outputs[0])};
      scheduler_.submit(std::move(work), mode);
    }
  }

  void retire() {
    const Frame output = scheduler_.retire().at(0);
    EXPECT_EQ(output.time.start, ++retired_);
    EXPECT_EQ(digest(output), expected_.front()) << "frame " << retired_;
    expected_.pop_front();
  }

  void TearDown() override {
    while (!scheduler_.empty()) retire();
    EXPECT_EQ(retired_, submitted_);
  }

  const SubmitStats& stats() const { return scheduler_.stats(); }

  FakeGpu gpu_;
  Scheduler scheduler_{gpu_, 4};

 private:
  FrameFormat format_ = format_of({24, 16});
  std::string chain_ = "none yet";
  Sequencer sequencer_{
      gpu_, [this](const ChainInput& input) { return make_plan(parse_chain(chain_), input); }, {}};
  std::deque<std::uint64_t> expected_;
  int submitted_ = 0;
  int retired_ = 0;
};

TEST_F(SchedulerOnFake, CapturesOncePerLaneAndLaunchesOncePerFrame) {
  submit(20, "blur", Mode::graph);
  EXPECT_EQ(stats().captures.count, 4);
  EXPECT_EQ(stats().instantiations.count, 4);
  EXPECT_EQ(stats().graph_launches.count, 20);
  EXPECT_EQ(stats().stream_launches.count, 0);
}

TEST_F(SchedulerOnFake, StreamModeCapturesNothing) {
  submit(9, "blur", Mode::stream);
  EXPECT_EQ(stats().captures.count, 0);
  EXPECT_EQ(stats().stream_launches.count, 9);
}

TEST_F(SchedulerOnFake, NewValuesUpdateAndANewShapeRebuilds) {
  submit(6, "blur=1", Mode::graph);
  submit(6, "blur=2", Mode::graph);
  EXPECT_EQ(stats().graph_updates.count, 4);
  EXPECT_EQ(stats().instantiations.count, 4);
  submit(6, "resize=12x10,color=bt601", Mode::graph);
  EXPECT_EQ(stats().graph_updates.count, 4);
  EXPECT_EQ(stats().instantiations.count, 8);
}

TEST_F(SchedulerOnFake, AnEditInStreamModeReachesTheGraph) {
  submit(5, "blur=1", Mode::graph);
  submit(5, "blur=3", Mode::stream);
  submit(5, "blur=3", Mode::graph);
  EXPECT_EQ(stats().captures.count, 8);
}

TEST_F(SchedulerOnFake, SwitchingModesKeepsTheGraphs) {
  for (int round = 0; round < 6; ++round) submit(5, "blur", round % 2 == 0 ? Mode::graph : Mode::stream);
  EXPECT_EQ(stats().captures.count, 4);
}

TEST_F(SchedulerOnFake, AnotherKindOfMemoryIsCapturedAgain) {
  submit(4, "blur", Mode::graph);
  submit(4, "blur", Mode::graph, true);
  EXPECT_EQ(stats().captures.count, 8);
}

TEST_F(SchedulerOnFake, LanesCanChangeOnceEmpty) {
  for (const int lanes : {1, 7, 2}) {
    while (!scheduler_.empty()) retire();
    scheduler_.set_lanes(lanes);
    submit(lanes, "sharpen", Mode::graph);
    EXPECT_TRUE(scheduler_.full());
  }
}

}  // namespace
}  // namespace reelay::test
