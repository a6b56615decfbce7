#include "ui/model/ab_statistics.hpp"

#include <gmock/gmock.h>

#include <random>

#include "ui/model/ab_findings.hpp"
#include "ui/model/duration_histogram.hpp"
#include "ui/model/meter.hpp"

namespace reelay::ui {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Series steady(double graph_us, double stream_us, std::size_t rounds = 20) {
  return {std::vector(rounds, graph_us), std::vector(rounds, stream_us)};
}

AbReport report_of(Series submit, Series frame, double on_device_us) {
  return {
      .lanes = 4, .submit = std::move(submit), .frame = std::move(frame), .on_device_frame = {on_device_us}};
}

TEST(Comparison, NamesTheFasterModeWhicheverItIs) {
  EXPECT_EQ(verdict_text(compare(steady(6, 24))), "Graph is 4.0× as fast");
  EXPECT_EQ(verdict_text(compare(steady(110, 100))), "Stream is 10% faster");
}

TEST(Comparison, ClaimsNothingOfFewRoundsOrATinyGain) {
  EXPECT_EQ(compare(steady(6, 24, 5)).verdict, Comparison::Verdict::too_early);
  EXPECT_EQ(verdict_text(compare(steady(100, 101))), "Within the noise");
}

TEST(Comparison, RarelyTakesNoiseForADifference) {
  std::mt19937 random(1);
  std::normal_distribution<double> time(100, 15);
  int false_claims = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Series series;
    for (int round = 0; round < 30; ++round)
      for (const Mode mode : both_modes) series[mode].push_back(time(random));
    false_claims += compare(series).verdict == Comparison::Verdict::within_noise ? 0 : 1;
  }
  EXPECT_LE(false_claims, 10);
}

TEST(Comparison, SeesASteadyGainThroughDriftAndOutliers) {
  Series series;
  for (int round = 0; round < 30; ++round) {
    series.graph.push_back(round == 7 ? 5000 : 100 + 10 * round);
    series.stream.push_back(1.05 * (100 + 10 * round));
  }
  EXPECT_EQ(compare(series).verdict, Comparison::Verdict::graph_faster);
  EXPECT_NEAR(compare(series).speedup, 1.05, 1e-9);
}

TEST(AbReport, PaysBackWhenSavedSubmitsEqualTheSetUp) {
  AbReport report = report_of(steady(6, 26), steady(90, 90), 40);
  report.submits.captures.add(150us);
  report.submits.instantiations.add(260us);
  EXPECT_EQ(payback_frames(report), 21);
  report.submit = steady(26, 26);
  EXPECT_EQ(payback_frames(report), std::nullopt);
}

TEST(AbReport, NamesWhatLimitsTheRate) {
  EXPECT_EQ(uncapped_limit(report_of(steady(6, 23), steady(89, 93), 45), Mode::stream), Limit::bus);
  EXPECT_EQ(uncapped_limit(report_of(steady(6, 23), steady(400, 400), 390), Mode::graph), Limit::kernels);
  EXPECT_EQ(uncapped_limit(report_of(steady(10, 26), steady(23, 36), 15), Mode::stream), Limit::launches);
  EXPECT_EQ(playing_limit({.display = 1}, Limit::bus), Limit::source);
  EXPECT_EQ(playing_limit({.decoder = 9, .display = 3}, Limit::bus), Limit::decoder);
  EXPECT_EQ(playing_limit({.pipeline = 9}, Limit::kernels), Limit::kernels);
  EXPECT_EQ(playing_limit({.display = 9}, Limit::bus), Limit::display);
}

TEST(AbReport, SaysThatAGraphHelpsWhereItsFiguresDo) {
  EXPECT_THAT(why_of(report_of(steady(10, 26), steady(23, 36), 15)), HasSubstr("A graph helps"));
  EXPECT_THAT(why_of(report_of(steady(20, 200), steady(300, 450), 290)), HasSubstr("A graph helps"));
  EXPECT_THAT(why_of(report_of(steady(6, 23), steady(89, 93), 45)), HasSubstr("saves little"));
}

TEST(AbReport, DoesNotHideUnequalPixels) {
  AbReport report = report_of(steady(6, 23), steady(80, 100), 45);
  EXPECT_FALSE(ab_findings(report, Mode::graph, false, {})[0].alarming);
  report.digest.stream = 1;
  EXPECT_TRUE(ab_findings(report, Mode::graph, false, {})[0].alarming);
  EXPECT_THAT(to_json(report), HasSubstr("\"equal_pixels\": false"));
  EXPECT_THAT(to_json(report), HasSubstr("\"graph\": 12500.0"));
}

TEST(DurationHistogram, FindsQuantilesWithinOnePercent) {
  DurationHistogram histogram;
  EXPECT_EQ(histogram.quantile_us(0.99), 0);
  for (int us = 1; us <= 10'000; ++us) histogram.add(us);
  EXPECT_NEAR(histogram.quantile_us(0.5), 5000, 50);
  EXPECT_NEAR(histogram.quantile_us(0.99), 9900, 99);
}

TEST(Meter, GivesTheRecentRateAndLeavesTheWaitOutOfLatency) {
  Meter meter;
  Clock::time_point now(1h);
  for (int frame = 0; frame < 500; ++frame) {
    now += frame < 100 ? 100ms : 20ms;
    meter.add({.submitted = now - 9ms}, 7ms, now);
    meter.update({.display = std::min(frame, 50)}, now);
  }
  EXPECT_NEAR(meter.rate(), 50, 0.01);
  EXPECT_NEAR(meter.latency().quantile_us(0.99), 2000, 20);
  EXPECT_NEAR(meter.latency_with_wait().quantile_us(0.99), 9000, 90);
  EXPECT_EQ(meter.drops().total(), 50);
  EXPECT_EQ(meter.recent_drops().total(), 0);
}

}  // namespace
}  // namespace reelay::ui
