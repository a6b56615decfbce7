#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <opencv2/core.hpp>
#include <reelay/reelay.hpp>

namespace reelay::test {

/// A test of the library on the CPU or on a GPU. Without a GPU it is skipped, unless REELAY_REQUIRE_GPU is
/// set.
class Library : public testing::TestWithParam<RunOn> {
 protected:
  void SetUp() override {
    if (GetParam() == RunOn::cuda && std::getenv("REELAY_REQUIRE_GPU") == nullptr && !Filter("").on_gpu())
      GTEST_SKIP() << "no GPU";
  }

  static Filter make(std::string_view chain) { return Filter(chain, {.run_on = GetParam(), .threads = 2}); }
};

inline cv::Mat noise(int type, cv::Size size = {67, 45}) {
  cv::Mat picture(size, type);
  cv::randu(picture, 0, picture.depth() == CV_8U ? 256 : 65536);
  return picture;
}

/// The largest difference between two samples. Throws if the shapes differ.
inline double difference(const cv::Mat& first, const cv::Mat& second) {
  return cv::norm(first, second, cv::NORM_INF);
}

inline auto is_refused(Fault fault, const std::string& cause) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::fault, fault),
                                               testing::Property(&Error::what, testing::HasSubstr(cause))));
}

}  // namespace reelay::test
