#include <gmock/gmock.h>

#include <array>

#include "ui/model/playback_clock.hpp"
#include "ui/model/recording_clock.hpp"
#include "ui/model/sound_queue.hpp"

namespace reelay::ui {
namespace {

using testing::Each;

Clock::time_point wall(double seconds) { return Clock::time_point(from_seconds(1000 + seconds)); }

TEST(PlaybackClock, KeepsEachFramesOwnTimeWhenAskedEarlyOrLate) {
  PlaybackClock clock;
  EXPECT_EQ(clock.due(5, wall(0)), wall(0));
  EXPECT_EQ(clock.due(5.25, wall(0.01)), wall(0.25));
  EXPECT_EQ(clock.due(5.5, wall(0.75)), wall(0.5));
  EXPECT_EQ(clock.due(8.5, wall(0.8)), wall(3.5));
}

TEST(PlaybackClock, StartsAfreshAfterAPauseAJumpOrALongStall) {
  PlaybackClock clock;
  clock.due(0, wall(0));
  clock.reset();
  EXPECT_EQ(clock.position(wall(1)), std::nullopt);
  EXPECT_EQ(clock.due(0.5, wall(60)), wall(60));
  EXPECT_EQ(clock.due(4000, wall(61)), wall(61));
  EXPECT_EQ(clock.due(2, wall(62)), wall(62));
  EXPECT_EQ(clock.due(2.5, wall(70)), wall(70));
}

TEST(PlaybackClock, SkipsLateFramesButNeverFreezes) {
  using Verdict = PlaybackClock::Verdict;
  PlaybackClock clock;
  EXPECT_EQ(clock.judge(wall(0), wall(0.05)), Verdict::show);
  EXPECT_EQ(clock.judge(wall(0.02), wall(0.15)), Verdict::skip);
  EXPECT_EQ(clock.judge(wall(0.04), wall(0.3)), Verdict::show);
}

TEST(PlaybackClock, StaysWithASoundCardThatRunsFastForAnHour) {
  constexpr double fast = 1.001;
  PlaybackClock clock;
  clock.due(0, wall(0));
  for (int frame = 1; frame <= 3600 * 30; ++frame) clock.follow(frame * fast / 30, wall(frame / 30.0));
  EXPECT_NEAR(*clock.position(wall(3600)), 3600 * fast, 0.002);
}

TEST(RecordingClock, RunsOnThroughPausesSeeksAndLoops) {
  RecordingClock clock;
  const auto stamp = [&](int frame) {
    const auto stamped = clock.stamp({frame, 1, {1, 4}}, {}, /*real_time=*/false);
    return stamped ? std::optional(stamped->seconds) : std::nullopt;
  };
  EXPECT_EQ(stamp(40), 0);
  EXPECT_EQ(stamp(41), 0.25);
  EXPECT_EQ(stamp(41), std::nullopt);
  EXPECT_EQ(stamp(400), 0.5);
  EXPECT_EQ(stamp(0), 0.75);
  EXPECT_EQ(stamp(2), 1.25);
}

TEST(RecordingClock, KeepsRealTimeThroughAPauseWhichIsSilent) {
  RecordingClock clock;
  const auto stamp = [&](int frame, double wall) {
    return clock.stamp({frame, 1, {1, 4}}, Clock::time_point() + from_seconds(wall), /*real_time=*/true);
  };
  stamp(40, 100);
  EXPECT_EQ(stamp(41, 100.3).value().seconds, 0.25);
  EXPECT_FALSE(stamp(41, 100.31));
  const RecordingClock::Stamp held = stamp(41, 101).value();
  EXPECT_EQ(held.seconds, 1);
  EXPECT_FALSE(held.played_from);
  EXPECT_EQ(stamp(42, 102).value().seconds, 2);
  EXPECT_EQ(stamp(43, 102.2).value().played_from, 10.5);
}

std::vector<float> tenth_of_a_second(float value) { return std::vector(SoundQueue::rate / 10 * 2UL, value); }

std::vector<float> pull_tenth(SoundQueue& queue, float gain = 1) {
  std::vector<float> samples = tenth_of_a_second(-1);
  queue.pull(samples, gain);
  return samples;
}

TEST(SoundQueue, StillHasForARecordingWhatWasPlayedBeforeASeek) {
  SoundQueue queue;
  queue.add({7, tenth_of_a_second(0.5F)});
  queue.cue(9);
  queue.clear();
  queue.add({0, tenth_of_a_second(0.25F)});
  std::vector<float> samples = tenth_of_a_second(1);
  EXPECT_TRUE(queue.copy(7, samples));
  EXPECT_EQ(samples, tenth_of_a_second(0.5F));
  EXPECT_FALSE(queue.copy(0.05, samples));
  EXPECT_EQ(std::pair(samples.front(), samples.back()), std::pair(0.25F, 0.0F));
}

TEST(SoundQueue, PlaysEachBlockAtItsTimeWithSilenceBetween) {
  SoundQueue queue;
  queue.add({0.1, tenth_of_a_second(1)});
  queue.add({0.3, tenth_of_a_second(2)});
  for (const float expected : {0.0F, 1.0F, 0.0F, 2.0F, 0.0F}) EXPECT_THAT(pull_tenth(queue), Each(expected));
  EXPECT_DOUBLE_EQ(queue.playhead(), 0.5);
}

TEST(SoundQueue, JoinsBlocksWhoseTimesWereRounded) {
  SoundQueue queue;
  queue.add({0, tenth_of_a_second(1)});
  queue.add({0.101, tenth_of_a_second(1)});
  queue.cue(0.05);
  EXPECT_THAT(pull_tenth(queue, 0.5F), Each(0.5F));
}

TEST(SoundQueue, TakesAJumpInTimeWithoutFillingIt) {
  SoundQueue queue;
  queue.add({0, tenth_of_a_second(1)});
  queue.add({1e8, tenth_of_a_second(2)});
  queue.cue(1e8);
  EXPECT_THAT(pull_tenth(queue), Each(2.0F));
}

}  // namespace
}  // namespace reelay::ui
