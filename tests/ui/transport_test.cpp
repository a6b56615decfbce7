#include "ui/player/transport.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <future>

#include "ui/player/screen.hpp"

namespace reelay::ui {
namespace {

/// Frames without pixels, ten to the second, which is slow enough that none is skipped for being late.
class CountingFeed final : public Feed {
 public:
  explicit CountingFeed(int frames) : frames_(frames) {}
  FeedFacts facts() const override {
    return {.duration = frames_ / 10.0, .frame_rate = {10, 1}, .seekable = true};
  }
  void seek(double seconds) override {
    next_ = std::min(static_cast<int>(seconds * 10 + 0.005), frames_ - 1);
  }
  std::optional<Frame> read(const std::stop_token& /*stop*/) override {
    if (next_ == frames_) return std::nullopt;
    return Frame{.time = {next_++, 1, {1, 10}}};
  }

 private:
  int frames_;
  int next_ = 0;
};

class TransportTest : public testing::Test {
 protected:
  void open(int frames, bool paused) {
    transport.emplace(std::make_unique<CountingFeed>(frames), paused, messages);
    transport->start_clock();
  }
  std::int64_t next() { return transport->read({}).value().time.start; }

  Messages messages{[](const std::string& text) { ADD_FAILURE() << text; }};
  std::optional<Transport> transport;
};

TEST_F(TransportTest, GivesNoFrameBeforeItsTime) {
  open(4, /*paused=*/false);
  const Clock::time_point start = Clock::now();
  while (next() < 3) continue;
  EXPECT_GE(to_seconds(Clock::now() - start), 0.299);
}

TEST_F(TransportTest, StepsSeeksAndRepeatsWhilePaused) {
  open(100, /*paused=*/true);
  EXPECT_EQ(next(), 0);
  transport->step_on();
  EXPECT_EQ(next(), 1);
  transport->seek(5.05);
  EXPECT_EQ(next(), 50);
  transport->step_back();
  transport->step_back();
  EXPECT_EQ(next(), 49);
  EXPECT_EQ(next(), 48);
  transport->repeat();
  EXPECT_EQ(next(), 48);
  transport->seek(1e9);
  EXPECT_EQ(next(), 99);
  EXPECT_EQ(transport->status().drops.total(), 0);
}

TEST_F(TransportTest, Loops) {
  open(2, /*paused=*/false);
  transport->set_loop(true);
  for (const int expected : {0, 1, 0, 1}) EXPECT_EQ(next(), expected);
}

TEST_F(TransportTest, PausesAtTheEndAndBeginsAgainOnPlay) {
  open(2, /*paused=*/false);
  EXPECT_EQ(next(), 0);
  EXPECT_EQ(next(), 1);
  auto waiting = std::async(std::launch::async, [&] { return next(); });
  while (!transport->status().ended) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  EXPECT_TRUE(transport->status().paused);
  transport->set_paused(false);
  EXPECT_EQ(waiting.get(), 0);
}

Frame numbered_frame(int number) {
  return {.time = {number, 1, {}}, .trace = {.submitted = Clock::time_point(std::chrono::seconds(number))}};
}

TEST(Screen, DropsTheOldestWhenTheWindowIsSlow) {
  const auto screen = std::make_shared<Screen>(ScreenOptions{.wake = [] {}}, /*live=*/true);
  const auto sink = screen->make_sink(/*filtered=*/true);
  for (const int number : {0, 1, 2, 2}) sink->write(numbered_frame(number));
  EXPECT_EQ(screen->take().value().after.time.start, 2);
  EXPECT_FALSE(screen->has_shot());
  EXPECT_EQ(screen->dropped(), 2);
}

TEST(Screen, ComparesAFrameOnlyWithItself) {
  const auto screen = std::make_shared<Screen>(ScreenOptions{.wake = [] {}}, /*live=*/false);
  screen->set_comparing(true);
  const auto after = screen->make_sink(/*filtered=*/true);
  for (const int number : {0, 1, 2}) after->write(numbered_frame(number));
  EXPECT_FALSE(screen->has_shot());
  screen->make_sink(/*filtered=*/false)->write(numbered_frame(1));
  const Shot shot = screen->take().value();
  EXPECT_EQ(shot.after.time.start, 1);
  EXPECT_EQ(shot.before.value().time.start, 1);
}

}  // namespace
}  // namespace reelay::ui
