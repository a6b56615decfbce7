#include <gmock/gmock.h>

#include <random>
#include <vector>

#include "pipeline/media/read/frame_clock.hpp"
#include "pipeline/media/read/packet_clock.hpp"

namespace reelay {
namespace {

using testing::ElementsAre;
using SourceTimes = std::vector<std::optional<std::int64_t>>;

/// From milliseconds to milliseconds, at 25 frames a second.
std::vector<std::int64_t> settled(const SourceTimes& times) {
  FrameClock clock({1, 1000}, {25, 1});
  for (const auto time : times) clock.push({}, time, 0);
  clock.finish();
  std::vector<std::int64_t> result;
  while (const auto frame = clock.pop()) result.push_back(frame->time.start);
  return result;
}

TEST(FrameClock, KeepsGoodTimes) {
  EXPECT_THAT(settled({7, 8, 90, 60'000, 60'040}), ElementsAre(7, 8, 90, 60'000, 60'040));
}

TEST(FrameClock, SpreadsRepeatedTimes) {
  EXPECT_THAT(settled({0, 0, 0, 30, 30}), ElementsAre(0, 10, 20, 30, 70));
}

TEST(FrameClock, FillsInMissingTimes) {
  EXPECT_THAT(settled({{}, {}, 100, {}}), ElementsAre(0, 40, 100, 140));
}

TEST(FrameClock, IgnoresOneWildTime) {
  EXPECT_THAT(settled({0, 40, 30'000, 120}), ElementsAre(0, 40, 80, 120));
  EXPECT_THAT(settled({0, 40, -30'000, 120}), ElementsAre(0, 40, 80, 120));
}

TEST(FrameClock, GivesEveryFrameARisingTime) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    SourceTimes times(1 + random() % 40);
    for (auto& time : times) {
      if (random() % 5 != 0) time = random() % (round % 2 == 0 ? 50 : 20'000);
    }
    const auto result = settled(times);
    ASSERT_EQ(result.size(), times.size());
    ASSERT_EQ(std::ranges::adjacent_find(result, std::greater_equal{}), result.end());
  }
}

TEST(PacketClock, GivesAllStreamsOneCorrection) {
  PacketClock clock(100, true);
  EXPECT_EQ(clock.shift(0, 101, 0.5), -100);
  EXPECT_EQ(clock.shift(1, 100.5, 0.25), -100);
  EXPECT_EQ(clock.shift(0, 5, 0.5), 1.5 - 5);
  EXPECT_EQ(clock.shift(1, 100.75, 0.25), -100) << "still before the jump";
  EXPECT_EQ(clock.shift(1, 4.75, 0.25), 1.5 - 5);
}

TEST(PacketClock, KeepsLongPausesOutsideBroadcasts) {
  for (const bool broadcast : {false, true}) {
    PacketClock clock(0, broadcast);
    clock.shift(0, 0, 1);
    EXPECT_EQ(clock.shift(0, 5, 1), 0);
    EXPECT_EQ(clock.shift(0, 600, 1), broadcast ? 6 - 600 : 0);
  }
}

}  // namespace
}  // namespace reelay
