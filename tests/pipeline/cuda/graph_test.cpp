// Real graphs on a real GPU.

#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include <thread>

#include "pipeline/bench/bench_runner.hpp"
#include "pipeline/plan/plan.hpp"
#include "pipeline/scheduler.hpp"
#include "pipeline/sequencer.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/processors.hpp"
#include "tests/support/soak.hpp"

namespace reelay::test {
namespace {

using testing::ElementsAre;
using testing::Field;

class Graphs : public testing::Test {
 protected:
  void SetUp() override {
    if (!gpu()) GTEST_SKIP() << survey_gpus().why_none;
    for (unsigned seed = 1; seed <= 7; ++seed)
      samples_.push_back(to_frame(scene(format_of({322, 182}), seed)));
  }

  BenchRunner runner(const RunnerOptions& options, const std::vector<OutputRequest>& outputs = {{}}) const {
    return {gpu(), make_plan(chain_, samples_[0].format, outputs), samples_, options};
  }

  Chain chain_ = parse_chain("resize=200x120,color=matrix=bt601,blur=1.5,sharpen=0.8");
  std::vector<Frame> samples_;
};

TEST_F(Graphs, GiveTheBitsOfStreamModeWithAnyLanesAndMemory) {
  std::uint64_t expected = 0;
  for (const Frame& sample : samples_) expected = expected * 31 + digest_alone(*gpu(), chain_, sample);
  for (const int lanes : {1, 4}) {
    for (const bool on_device : {false, true}) {
      BenchRunner runs = runner({lanes, on_device});
      for (const Mode mode : {Mode::graph, Mode::stream, Mode::graph}) EXPECT_EQ(runs.digest(mode), expected);
      EXPECT_EQ(runs.submits().captures.count, lanes);
    }
  }
}

/// Such a graph says so itself, without the driver. A frame that is read at once must be whole.
TEST_F(Graphs, ThatEndOnTheDeviceAreDoneOnlyWhenTheirFrameIs) {
  chain_ = parse_chain("resize=3840x2160:lanczos,blur=4,sharpen");
  Scheduler scheduler(*gpu(), 1);
  Sequencer sequencer(*gpu(), [&](const ChainInput& input) { return make_plan(chain_, input); }, {});
  std::int64_t time = 0;
  for (Frame frame : samples_) {
    const std::uint64_t expected = digest_alone(*gpu(), chain_, frame);
    frame.time.start = time++;
    sequencer.push(frame);
    ASSERT_TRUE(sequencer.ready());
    Work work = sequencer.take();
    work.outputs = {gpu()->device_pool().take_frame(work.plan->outputs[0])};
    scheduler.submit(std::move(work), time == 3 ? Mode::stream : Mode::graph);
    while (time % 2 == 0 && !scheduler.can_retire()) std::this_thread::yield();
    EXPECT_EQ(digest(gpu()->copy(scheduler.retire().at(0), gpu()->host_pool())), expected) << time;
  }
}

TEST_F(Graphs, HoldTheCopiesAndAKernelForEachStage) {
  BenchRunner runs = runner({});
  runs.run(Mode::stream, 1);
  EXPECT_THAT(runs.graph(), testing::IsEmpty());
  runs.run(Mode::graph, 1);
  using enum GraphNode::Kind;
  const auto node = [](GraphNode::Kind kind) { return Field(&GraphNode::kind, kind); };
  EXPECT_THAT(runs.graph(), ElementsAre(node(upload), node(kernel), node(kernel), node(download)));
  EXPECT_THAT(runs.graph()[3].after, ElementsAre(2));
}

TEST_F(Graphs, AreUpdatedInPlaceAfterAnEdit) {
  BenchRunner runs = runner({});
  const std::uint64_t before = runs.digest(Mode::graph);
  runs.simulate_edit();
  EXPECT_EQ(runs.digest(Mode::graph), before);
  EXPECT_EQ(runs.submits().captures.count, 4);
  EXPECT_EQ(runs.submits().graph_updates.count, 4);
  EXPECT_EQ(runs.submits().instantiations.count, 4);
  ASSERT_EQ(runs.graph().size(), 4);
  EXPECT_THAT(runs.graph()[3].after, ElementsAre(2));
}

TEST_F(Graphs, TakeNewValuesAndSizesWithoutACapture) {
  Scheduler scheduler(*gpu(), 1);
  Sequencer sequencer(*gpu(), [&](const ChainInput& input) { return make_plan(chain_, input); }, {});
  std::int64_t time = 0;
  for (const auto& [text, mode] : std::vector<std::pair<const char*, Mode>>{
           {"resize=200x120,color=matrix=bt2020,blur=1.5", Mode::graph},
           {"resize=200x120,color=matrix=bt2020,blur=1.4", Mode::graph},
           {"resize=160x90,color=matrix=bt2020,blur=4", Mode::graph},
           {"resize=240x140,color=matrix=bt2020,blur=2", Mode::stream},
           {"resize=240x140,color=matrix=bt2020,blur=2", Mode::graph},
           {"resize=200x120,color=matrix=bt2020,blur=1.5", Mode::graph}}) {
    chain_ = parse_chain(text);
    sequencer.replan({});
    for (Frame frame : samples_) {
      frame.time.start = time++;
      sequencer.push(frame);
      ASSERT_TRUE(sequencer.ready());
      Work work = sequencer.take();
      work.outputs = {gpu()->host_pool().take_frame(work.plan->outputs[0])};
      scheduler.submit(std::move(work), mode);
      EXPECT_EQ(digest(scheduler.retire().at(0)), digest_alone(*gpu(), chain_, frame)) << text;
    }
  }
  EXPECT_EQ(scheduler.stats().captures.count, 1);
}

TEST_F(Graphs, OutliveBuffersWhoseAddressesComeAgain) {
  BenchRunner runs = runner({.lanes = 1});
  const std::uint64_t before = runs.digest(Mode::graph);
  for (int round = 0; round < 3; ++round) {
    // So many requests for another size that the pools free all that is idle.
    for (int i = 0; i < 300; ++i) {
      gpu()->device_pool().take_buffer(64);
      gpu()->host_pool().take_buffer(64);
    }
    EXPECT_EQ(runs.digest(Mode::graph), before);
  }
}

TEST_F(Graphs, KeepTheirBitsAndOutlineWhereALongLineOfLargeKernelsIsBroken) {
  constexpr int kernels = 10;
  chain_ = Chain(kernels, parse_chain("blur=4").front());
  samples_.assign(5, to_frame(scene(format_of({1920, 1080}))));
  BenchRunner runs{gpu(), make_plan(chain_, samples_[0].format, {{}}, false), samples_, {.on_device = true}};
  const std::uint64_t expected = runs.digest(Mode::stream);
  EXPECT_EQ(runs.digest(Mode::graph), expected);
  runs.simulate_edit();
  EXPECT_EQ(runs.digest(Mode::graph), expected);
  ASSERT_EQ(runs.graph().size(), kernels);
  EXPECT_THAT(runs.graph().back().after, ElementsAre(kernels - 2));
}

TEST_F(Graphs, BranchForALadderOfSizes) {
  chain_.clear();
  BenchRunner runs =
      runner({}, {{.extra = parse_chain("resize=x120")}, {.extra = parse_chain("resize=x60")}});
  EXPECT_EQ(runs.digest(Mode::graph), runs.digest(Mode::stream));
  const GraphOutline graph = runs.graph();
  ASSERT_EQ(graph.size(), 5);
  EXPECT_THAT(graph[1].after, ElementsAre(0));
  EXPECT_THAT(graph[2].after, ElementsAre(0));
}

TEST_F(Graphs, Soak) {
  soak(gpu(), [] {
    std::size_t free = 0;
    std::size_t total = 0;
    EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
    return total - free;
  });
}

}  // namespace
}  // namespace reelay::test
