#include "pipeline/pipeline.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <climits>
#include <future>
#include <latch>

#include "tests/support/endpoints.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/pictures.hpp"

namespace reelay::test {
namespace {

Frame numbered_frame(int number) { return to_frame(scene(format_of({24, 16}), number + 1)); }

bool is_unbroken(const std::vector<int>& numbers) {
  return std::ranges::adjacent_find(numbers, [](int a, int b) { return b != a + 1; }) == numbers.end();
}

void fail_at_frame_three(const Frame& frame) {
  if (frame.time.start == 3) throw Error(Fault::runtime, "the disk is full");
}

class Pipelines : public testing::Test {
 protected:
  /// With `sink_` attached.
  Pipeline& make(int frames, const std::function<Frame(int)>& frame = numbered_frame,
                 Overflow overflow = Overflow::block) {
    const auto source = std::make_shared<FunctionSource>(frames, frame);
    source->when_full = overflow;
    pipeline_.emplace(gpu_, source, Settings{chain_}, Notify{});
    pipeline_->attach(sink_);
    return *pipeline_;
  }

  static void run(Pipeline& pipeline) {
    pipeline.start();
    pipeline.wait();
  }

  Chain chain_ = parse_chain("blur=1");
  std::shared_ptr<FakeGpu> gpu_ = std::make_shared<FakeGpu>();
  std::shared_ptr<RecordingSink> sink_ = std::make_shared<RecordingSink>();
  std::optional<Pipeline> pipeline_;
};

TEST_F(Pipelines, DeliverEveryFrameInOrderToEverySink) {
  const auto before = std::make_shared<RecordingSink>();
  before->wishes.filtered = false;
  Pipeline& pipeline = make(30);
  pipeline.attach(before);
  run(pipeline);
  ASSERT_EQ(sink_->digests.size(), 30);
  for (int i = 0; i < 30; ++i) {
    EXPECT_EQ(sink_->digests[i], digest_alone(*gpu_, chain_, numbered_frame(i)));
    EXPECT_EQ(before->digests.at(i), digest(numbered_frame(i)));
  }
  EXPECT_TRUE(sink_->finished && before->finished);
  EXPECT_EQ(pipeline.stats().frames, 30);
}

TEST_F(Pipelines, ASourcesFailureEndsThemWithoutFinishing) {
  Pipeline& pipeline = make(
      30, [](int number) { return number < 9 ? numbered_frame(number) : throw Error(Fault::input, "bad"); });
  EXPECT_THAT([&] { run(pipeline); }, testing::ThrowsMessage<Error>("bad"));
  EXPECT_FALSE(sink_->finished);
}

TEST_F(Pipelines, AnEssentialSinksFailureEndsAnEndlessSource) {
  sink_->on_write = fail_at_frame_three;
  EXPECT_THAT([&] { run(make(INT_MAX)); }, testing::ThrowsMessage<Error>("the disk is full"));
  EXPECT_FALSE(sink_->finished);
}

TEST_F(Pipelines, AnotherSinksFailureIsItsOwn) {
  const auto recording = std::make_shared<RecordingSink>();
  recording->wishes.essential = false;
  recording->on_write = fail_at_frame_three;
  Pipeline& pipeline = make(40);
  const auto ended = pipeline.attach(recording);
  run(pipeline);
  EXPECT_THROW(ended.get(), Error);
  EXPECT_EQ(sink_->numbers.size(), 40);
}

TEST_F(Pipelines, AStuckSinkThatDropsStallsNobody) {
  std::latch all_written(1);
  const auto window = std::make_shared<RecordingSink>();
  window->wishes = {.overflow = Overflow::drop_oldest, .queue_frames = 1};
  window->on_write = [&](const Frame&) { all_written.wait(); };
  sink_->on_write = [&](const Frame& frame) {
    if (frame.time.start == 49) all_written.count_down();
  };
  make(50).attach(window);
  run(*pipeline_);
  EXPECT_LE(window->numbers.size(), 3);
  EXPECT_EQ(window->numbers.back(), 49);
}

TEST_F(Pipelines, ALiveSourceDropsAndCountsInsteadOfFallingBehind) {
  std::latch all_read(1);
  sink_->on_write = [&](const Frame&) { all_read.wait(); };
  const auto camera = [&](int number) {
    if (number == 99) all_read.count_down();
    return numbered_frame(number);
  };
  run(make(100, camera, Overflow::drop_oldest));
  EXPECT_LT(sink_->numbers.size(), 20);
  EXPECT_EQ(sink_->numbers.back(), 99);
  EXPECT_EQ(pipeline_->stats().dropped + std::ssize(sink_->numbers), 100);
}

TEST_F(Pipelines, SinksComeAndGoWhileTheyRun) {
  Pipeline& pipeline = make(INT_MAX);
  pipeline.start();
  const auto recording = std::make_shared<RecordingSink>();
  recording->on_write = [&](const Frame&) {
    if (recording->numbers.size() == 10) pipeline.detach(*recording);
  };
  pipeline.attach(recording).get();
  pipeline.stop_reading();
  pipeline.wait();
  EXPECT_TRUE(recording->finished && is_unbroken(recording->numbers));
  EXPECT_TRUE(sink_->finished && is_unbroken(sink_->numbers));
}

TEST_F(Pipelines, ACancelDoesNotFinishTheSinks) {
  sink_->on_write = [&](const Frame&) { pipeline_->cancel(); };
  run(make(INT_MAX));
  EXPECT_FALSE(sink_->finished);
}

TEST_F(Pipelines, AFailureAtEachAllocationAndLaneCallIsReported) {
  for (int step = 0;; ++step) {
    pipeline_.reset();
    gpu_ = std::make_shared<FakeGpu>();
    gpu_->failing_step = step;
    sink_ = std::make_shared<RecordingSink>();
    try {
      run(make(7));
    } catch (const Error& error) {
      EXPECT_STREQ(error.what(), "the fake GPU failed");
      EXPECT_FALSE(sink_->finished);
      continue;
    }
    EXPECT_LE(gpu_->steps, step) << "a failure was swallowed";
    EXPECT_GT(step, 30);
    break;
  }
}

}  // namespace
}  // namespace reelay::test
