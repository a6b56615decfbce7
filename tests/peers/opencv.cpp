// The reference chain in OpenCV on one thread, on the planes of 1080p frames held in memory.
// It prints microseconds per frame as JSON, for each way of calling OpenCV; the fastest is the peer's figure.
// OpenCV gets less to do than Reelay: its bicubic resize does not antialias.

#include <fmt/core.h>

#include <array>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "pipeline/bench/sweep.hpp"
#include "pipeline/stats.hpp"

namespace {

using Planes = std::array<cv::Mat, 3>;
using Gaussian = void (*)(const cv::Mat& from, cv::Mat& to, double sigma);

int taps_for(double sigma) { return 2 * cvCeil(3 * sigma) + 1; }

void fixed_point_gaussian(const cv::Mat& from, cv::Mat& to, double sigma) {
  cv::GaussianBlur(from, to, {taps_for(sigma), taps_for(sigma)}, sigma, sigma, cv::BORDER_REFLECT);
}

void separable_gaussian(const cv::Mat& from, cv::Mat& to, double sigma) {
  const cv::Mat kernel = cv::getGaussianKernel(taps_for(sigma), sigma, CV_32F);
  cv::sepFilter2D(from, to, -1, kernel, kernel, {-1, -1}, 0, cv::BORDER_REFLECT);
}

/// Keeps its intermediate pictures, so that nothing is allocated per frame.
class ReferenceChain {
 public:
  void apply(const Planes& input, Gaussian gaussian) {
    for (int c = 0; c < 3; ++c)
      cv::resize(input[c], resized_[c], input[c].size() * 2 / 3, 0, 0, cv::INTER_CUBIC);
    // BT.709 to BT.601.
    mix_chroma(0.09931, 0.19170, shift_);
    mix_chroma(0.98985, -0.11065, converted_[1]);
    mix_chroma(-0.07245, 0.98340, converted_[2]);
    cv::resize(shift_, wide_shift_, resized_[0].size(), 0, 0, cv::INTER_LINEAR);
    cv::addWeighted(resized_[0], 1, wide_shift_, 1, -128, converted_[0]);

    for (int c = 0; c < 3; ++c) gaussian(converted_[c], blurred_[c], c == 0 ? 1.5 : 0.75);
    gaussian(blurred_[0], mask_, 1);
    cv::addWeighted(blurred_[0], 1.8, mask_, -0.8, 0, sharpened_);
  }

 private:
  void mix_chroma(double blue, double red, cv::Mat& to) const {
    cv::addWeighted(resized_[1], blue, resized_[2], red, 128 * (1 - blue - red), to);
  }

  Planes resized_, converted_, blurred_;
  cv::Mat shift_, wide_shift_, mask_, sharpened_;
};

double median_us(const std::vector<Planes>& frames, Gaussian gaussian) {
  constexpr int frames_per_block = 8;
  ReferenceChain chain;
  chain.apply(frames.back(), gaussian);
  std::vector<double> times;
  for (std::size_t block = 0, next = 0; block < 15; ++block) {
    const auto start = reelay::Clock::now();
    for (int i = 0; i < frames_per_block; ++i) chain.apply(frames[next++ % frames.size()], gaussian);
    times.push_back(reelay::microseconds(reelay::Clock::now() - start) / frames_per_block);
  }
  return reelay::quantile(times, 0.5);
}

}  // namespace

int main() {
  cv::setNumThreads(1);
  std::vector<Planes> frames(reelay::sweep_working_set_bytes / (1920 * 1080 * 3 / 2) + 1);
  for (Planes& frame : frames) {
    frame = {cv::Mat(1080, 1920, CV_8U), cv::Mat(540, 960, CV_8U), cv::Mat(540, 960, CV_8U)};
    for (cv::Mat& plane : frame) cv::randu(plane, 16, 235);
  }
  fmt::print("{{\"version\": \"{}\", \"opencv\": {{\"GaussianBlur\": {:.0f}, \"sepFilter2D\": {:.0f}}}}}\n",
             CV_VERSION, median_us(frames, fixed_point_gaussian), median_us(frames, separable_gaussian));
}
