// Which frames a change of rate makes, when they are, and what is spent on them.

#include <gmock/gmock.h>

#include <numeric>
#include <thread>

#include "pipeline/pipeline.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/pictures.hpp"

namespace reelay::test {
namespace {

using testing::ElementsAre;

/// Each frame's luma is 20 more than its place in the list.
std::vector<Frame> frames_at(const std::vector<int>& starts, Ratio tick, FieldOrder fields = {}) {
  FrameFormat format = format_of({16, 8});
  format.fields = fields;
  std::vector<Frame> frames;
  for (const int start : starts)
    frames.emplace_back(to_frame(flat(format, {20.0 + frames.size(), 128, 128}))).time = {start, 1, tick};
  return frames;
}

std::vector<Frame> even_frames(int count, Ratio rate, FieldOrder fields = {}) {
  std::vector<int> starts(count);
  std::iota(starts.begin(), starts.end(), 0);
  return frames_at(starts, {rate.den, rate.num}, fields);
}

class Rates : public testing::Test {
 protected:
  void run(std::string_view chain, const std::shared_ptr<Source>& source) {
    shown_.clear();
    outputs_.clear();
    const auto sink = std::make_shared<RecordingSink>();
    sink->on_write = [&](const Frame& frame) {
      shown_.push_back(static_cast<int>(frame.view.data[0][0]) - 20);
      outputs_.push_back({.time = frame.time, .trace = frame.trace});
    };
    gpu_ = std::make_shared<FakeGpu>();
    Pipeline pipeline(gpu_, source, {parse_chain(chain)}, {});
    pipeline.attach(sink);
    pipeline.start();
    pipeline.wait();
  }

  const std::vector<int>& shown(std::string_view chain, std::vector<Frame> frames) {
    run(chain, std::make_shared<FrameList>(std::move(frames)));
    return shown_;
  }

  std::vector<double> seconds() const {
    std::vector<double> times;
    for (const Frame& frame : outputs_) times.push_back(std::round(frame.time.seconds() * 1e4) / 1e4);
    return times;
  }

  std::shared_ptr<FakeGpu> gpu_;
  std::vector<int> shown_;
  std::vector<Frame> outputs_;
};

TEST_F(Rates, EachBeatShowsTheFrameThatIsNearest) {
  EXPECT_THAT(shown("fps=15", even_frames(6, {30, 1})), ElementsAre(0, 2, 4));
  EXPECT_THAT(shown("fps=50", even_frames(3, {25, 1})), ElementsAre(0, 0, 1, 1, 2, 2));
  EXPECT_THAT(shown("fps=24", even_frames(10, {30, 1})), ElementsAre(0, 1, 2, 4, 5, 6, 7, 9));
  EXPECT_THAT(shown("fps=1/10", even_frames(130, {5, 1})), ElementsAre(0, 50, 100));
  EXPECT_THAT(seconds(), ElementsAre(0, 10, 20));
  EXPECT_THAT(shown("fps=1/10", even_frames(1, {25, 1})), ElementsAre(0));
}

TEST_F(Rates, TheLengthStays) {
  for (const Ratio from : {Ratio{24000, 1001}, {25, 1}, {60, 1}}) {
    for (const char* to : {"29.97", "24", "7.5", "120"}) {
      const double frames = 200 / from.value() * parse_rate(to).value();
      EXPECT_NEAR(std::ssize(shown(std::string("fps=") + to, even_frames(200, from))), frames, 0.99) << to;
      for (std::size_t i = 0; i < outputs_.size(); ++i) {
        ASSERT_NEAR(outputs_[i].time.seconds(), i / parse_rate(to).value(), 1e-9);
        ASSERT_NEAR(outputs_[i].time.length(), 1 / parse_rate(to).value(), 1e-9);
      }
    }
  }
}

TEST_F(Rates, JitterDropsNothingAndAPauseIsFilled) {
  std::vector<Frame> frames = frames_at({5000, 5103, 5196, 5304, 5800, 5899}, {1, 1000});
  for (Frame& frame : frames) frame.time.duration = 100;
  EXPECT_THAT(shown("fps=10", frames), ElementsAre(0, 1, 2, 3, 3, 3, 3, 3, 4, 5));
  EXPECT_EQ(seconds().front(), 5);
}

TEST_F(Rates, ASeekIsNotFilledAndAPausedFrameIsShown) {
  std::vector<Frame> frames = frames_at({0, 1, 9000, 9001, 9002, 9003}, {1, 10});
  frames[2].sought = true;
  EXPECT_THAT(shown("fps=5", frames), ElementsAre(0, 2, 4));
  frames[3].paused = true;
  EXPECT_THAT(shown("fps=5", frames), ElementsAre(0, 2, 3, 4));
  EXPECT_THAT(seconds(), ElementsAre(0, 900, 900.1, 900.2));
}

TEST_F(Rates, RatesFollowEachOther) {
  const std::vector<Frame> frames = even_frames(4, {10, 1}, FieldOrder::top_first);
  shown("fps=5,deinterlace=field", frames);
  EXPECT_THAT(seconds(), ElementsAre(0, 0.1, 0.2, 0.3));
  shown("deinterlace=field,fps=15", frames);
  EXPECT_EQ(seconds().size(), 6);
  EXPECT_THAT(shown("fps=5,fps=10", frames), ElementsAre(0, 0, 2, 2));
  const auto rate_of = [&](const char* chain) {
    return output_of(parse_chain(chain), frames[0].format).rate.applied_to({10, 1});
  };
  EXPECT_EQ(rate_of("deinterlace=field"), (Ratio{20, 1}));
  EXPECT_EQ(rate_of("fps=29.97,deinterlace=field"), (Ratio{60000, 1001}));
  EXPECT_EQ(rate_of("deinterlace=field,fps=119.88"), (Ratio{120000, 1001}));
}

TEST_F(Rates, NoBeatIsLostWhereFramesChangeTheirFlags) {
  std::vector<Frame> frames = even_frames(40, {10, 1});
  for (std::size_t i = 0; i < frames.size(); ++i)
    frames[i].format.fields = static_cast<FieldOrder>(i * i / 5 % 3);
  for (const auto& [chain, count] :
       {std::pair{"deinterlace=field,fps=15", 60}, {"fps=2,deinterlace", 8}, {"deinterlace,fps=25", 100}}) {
    EXPECT_EQ(shown(chain, frames).size(), count) << chain;
    EXPECT_TRUE(std::ranges::is_sorted(shown_)) << chain;
  }
}

TEST_F(Rates, ADroppedFrameIsNotFilteredUnlessItIsANeighbour) {
  constexpr int planes = 3;
  shown("resize=8x4,fps=1", even_frames(100, {10, 1}));
  EXPECT_EQ(gpu_->uploads, 10);
  EXPECT_EQ(gpu_->jobs, (10 + 10) * planes);  // The resize, and a copy.
  shown("resize=8x4,denoise,fps=1", even_frames(100, {10, 1}));
  EXPECT_EQ(gpu_->uploads, 1 + 9 * 4);
  EXPECT_EQ(gpu_->jobs, (37 + 10 + 10) * planes);
}

TEST_F(Rates, ARepeatedFrameIsFilteredOnce) {
  shown("resize=8x4,fps=40", even_frames(10, {10, 1}));
  EXPECT_EQ(gpu_->uploads, 10);
  EXPECT_EQ(gpu_->jobs, (10 + 40) * 3);
}

/// Gives a frame every 80 ms.
class InRealTime : public FrameList {
 public:
  explicit InRealTime(std::vector<Frame> frames) : FrameList(std::move(frames)) {
    before_read = [this](std::size_t i) {
      std::this_thread::sleep_until(began + i * std::chrono::milliseconds(80));
    };
  }
  bool runs_in_real_time() const override { return true; }

  const Clock::time_point began = Clock::now();
};

TEST_F(Rates, InRealTimeNoFrameComesBeforeItsBeat) {
  for (const char* chain : {"fps=50", "deinterlace=field"}) {
    const auto source = std::make_shared<InRealTime>(even_frames(4, {25, 2}, FieldOrder::top_first));
    run(chain, source);
    ASSERT_GE(outputs_.size(), 8);
    // All wait for one frame of the source. Unpaced, they would come with it, in bursts.
    for (const Frame& frame : outputs_)
      EXPECT_GE(to_seconds(frame.trace.submitted - source->began), frame.time.seconds() + 0.0799) << chain;
  }
}

}  // namespace
}  // namespace reelay::test
