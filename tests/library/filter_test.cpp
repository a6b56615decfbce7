#include <future>
#include <opencv2/imgproc.hpp>

#include "tests/library/on_processor.hpp"

namespace reelay::test {
namespace {

constexpr std::array mat_types{CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_16UC3, CV_16UC4};

std::vector<cv::Mat> finished(Filter& filter) {
  filter.finish();
  std::vector<cv::Mat> results;
  for (cv::Mat result; filter.receive(result);) results.push_back(result);
  return results;
}

TEST_P(Library, BlursEveryTypeAsOpenCvDoesInFloats) {
  Filter filter = make("blur=1.5");
  for (const int type : mat_types) {
    cv::Mat input = noise(type);
    const double scale = input.depth() == CV_8U ? 1 : 257;
    if (input.channels() == 4) input |= cv::Scalar(0, 0, 0, 255 * scale);
    cv::Mat expected;
    input.convertTo(expected, CV_32F);
    cv::GaussianBlur(expected, expected, {15, 15}, 1.5, 1.5, cv::BORDER_REFLECT);
    expected.convertTo(expected, type);
    EXPECT_LE(difference(filter.apply(input), expected), scale == 1 ? 1 : 4) << cv::typeToString(type);
  }
}

TEST_P(Library, AnEmptyChainChangesNothing) {
  Filter filter = make("");
  for (const int type : mat_types) {
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(33, 1), cv::Size(700, 500)}) {
      const cv::Mat input = noise(type, size);
      EXPECT_EQ(difference(filter.apply(input), input), 0) << cv::typeToString(type) << size;
    }
  }
}

TEST_P(Library, GreyIsFullRangeAndOfBgr) {
  const cv::Mat input = noise(CV_8UC3);
  cv::Mat expected;
  cv::cvtColor(input, expected, cv::COLOR_BGR2GRAY);
  const cv::Mat grey = make("color=format=gray:matrix=bt601").apply(input);
  EXPECT_LE(difference(grey, expected), 1);
  EXPECT_LT(cv::norm(grey, expected, cv::NORM_L1), 0.02 * static_cast<double>(grey.total()));
}

TEST_P(Library, TheShapeFollowsTheChain) {
  const std::vector<std::tuple<const char*, int, int>> cases{{"color=format=yuv420p", CV_8UC3, CV_8UC3},
                                                             {"color=format=rgb10", CV_8UC3, CV_16UC3},
                                                             {"color=format=gray", CV_8UC4, CV_8UC4},
                                                             {"color=format=rgb8", CV_16UC1, CV_8UC3}};
  for (const auto& [chain, from, to] : cases) {
    Filter filter = make(chain + std::string(",resize=31x50"));
    const cv::Mat result = filter.apply(cv::Mat(20, 40, from, cv::Scalar::all(65535)));
    EXPECT_EQ(difference(result, cv::Mat(50, 31, to, cv::Scalar::all(65535))), 0) << chain;
    EXPECT_EQ(filter.output_shape({{40, 20}, from}).size, result.size());
    EXPECT_EQ(filter.output_shape({{40, 20}, from}).type, to);
  }
}

TEST_P(Library, RegionsMayOverlapAndNothingAroundThemChanges) {
  Filter filter = make("blur=3");
  const cv::Rect from(3, 5, 601, 200);
  for (const int type : {CV_8UC3, CV_16UC1}) {
    for (const cv::Rect to : {from, from + cv::Point(7, 9), from + cv::Point(1, 210)}) {
      cv::Mat whole = noise(type, {640, 420});
      cv::Mat expected = whole.clone();
      filter.apply(whole(from).clone()).copyTo(expected(to));
      filter.apply(whole(from), whole(to));
      EXPECT_EQ(difference(whole, expected), 0) << to;
    }
  }
  cv::Mat both = noise(CV_8UC3);
  const cv::Mat expected = make("resize=20x10").apply(both);
  make("resize=20x10").apply(both, both);
  EXPECT_EQ(difference(both, expected), 0);
}

TEST_P(Library, FramesKeepTheirOrderThroughChangesOfChainAndShape) {
  Filter filter = make("");
  std::vector<cv::Mat> expected;
  for (int i = 0; i < 20; ++i) {
    filter.set_chain(i % 6 < 3 ? "blur=" + std::to_string(i / 2) : "resize=30x20,sharpen=1");
    cv::Mat frame = noise(mat_types.at(i / 4), {40 + i / 5, 30});
    filter.submit(frame);
    expected.push_back(filter.apply(frame));
    frame = cv::Scalar::all(0);
  }
  const std::vector<cv::Mat> results = finished(filter);
  ASSERT_EQ(results.size(), expected.size());
  for (std::size_t i = 0; i < results.size(); ++i) EXPECT_EQ(difference(results[i], expected[i]), 0) << i;
}

TEST_P(Library, SubmittedFramesSeeTheirNeighboursButNoOtherVideo) {
  Filter filter = make("denoise=8");
  cv::Mat frame(48, 64, CV_8UC1);
  for (int i = 0; i < 7; ++i) {
    cv::randn(frame, 128, 4);
    filter.submit(frame);
  }
  const std::vector<cv::Mat> results = finished(filter);
  ASSERT_EQ(results.size(), 7U);
  const cv::Mat still = filter.apply(frame);
  const cv::Mat clean(frame.size(), frame.type(), cv::Scalar(128));
  EXPECT_LT(cv::norm(results[3], clean), 0.8 * cv::norm(still, clean));

  filter.submit(frame);
  EXPECT_EQ(difference(finished(filter).at(0), still), 0);
}

TEST_P(Library, OverlaysAndFadesFollowTheFramesAt25ASecond) {
  Filter filter = make("blur=1");
  const cv::Mat black(36, 80, CV_8UC3, cv::Scalar::all(0));
  filter.apply(black);
  EXPECT_THAT([&] { filter.set_chain("overlay=/absent/logo.png"); }, is_refused(Fault::input, "logo.png"));
  filter.set_chain("overlay=demo:size=64x36,fps=50,fade=in=0.04:color=white");
  for (int i = 0; i < 30; ++i) filter.submit(black);
  const std::vector<cv::Mat> results = finished(filter);
  ASSERT_EQ(results.size(), 60U);
  const cv::Rect beside(64, 0, 16, 36);
  for (const auto& [index, level] : {std::pair{0, 255.0}, {1, 128.0}, {2, 0.0}, {59, 0.0}})
    EXPECT_EQ(cv::mean(results[index](beside))[0], level) << index;
  EXPECT_EQ(difference(results[58], results[59]), 0);
  EXPECT_GT(difference(results[2], results[59]), 20) << "the demo moves";

  filter.set_chain("overlay=demo:size=64x36");
  EXPECT_GT(cv::mean(filter.apply(black))[0], 20);
}

TEST_P(Library, ARefusalNamesItsCauseAndChangesNothing) {
  Filter filter = make("denoise=8,crop=0:0:40:40");
  const cv::Mat input = noise(CV_8UC3);
  const cv::Mat expected = filter.apply(input);
  filter.submit(input);

  EXPECT_THAT([&] { filter.set_chain("blurr=2"); }, is_refused(Fault::usage, "'blur'"));
  EXPECT_THAT([&] { filter.submit(cv::Mat()); }, is_refused(Fault::usage, "empty"));
  EXPECT_THAT([&] { filter.submit(cv::Mat(4, 4, CV_32FC3)); }, is_refused(Fault::usage, "CV_32FC3"));
  EXPECT_THAT([&] { filter.apply(cv::Mat(4, 4, CV_8UC2)); }, is_refused(Fault::usage, "CV_8UC2"));
  EXPECT_THAT([&] { filter.apply(cv::Mat(1, 20000, CV_8U)); }, is_refused(Fault::usage, "16384"));
  EXPECT_THAT([&] { filter.apply(cv::Mat(std::vector{2, 3, 4}, CV_8U)); },
              is_refused(Fault::usage, "dimensions"));
  EXPECT_THAT([&] { filter.apply(input, input(cv::Rect(0, 0, 5, 5))); }, is_refused(Fault::usage, "40x40"));
  EXPECT_THAT([] { Filter("", {.lanes = 0}); }, is_refused(Fault::usage, "lanes"));

  const std::vector<cv::Mat> results = finished(filter);
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(difference(results[0], expected), 0);
}

TEST_P(Library, FiltersWorkAtOnceOnSeveralThreads) {
  const cv::Mat input = noise(CV_8UC3, {320, 200});
  const auto work = [&] { return make("resize=200x100,blur=2").apply(input); };
  std::array results{std::async(std::launch::async, work), std::async(std::launch::async, work)};
  const cv::Mat expected = work();
  for (auto& result : results) EXPECT_EQ(difference(result.get(), expected), 0);
}

INSTANTIATE_TEST_SUITE_P(, Library, testing::Values(RunOn::cpu, RunOn::cuda),
                         [](const auto& test) { return test.param == RunOn::cpu ? "cpu" : "cuda"; });

}  // namespace
}  // namespace reelay::test
