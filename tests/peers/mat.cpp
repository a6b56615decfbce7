// Usage: mat_peer
// cv::Mat in to cv::Mat out at 1080p BGR: the library beside the same work in OpenCV on the CPU.
// It prints median microseconds per frame. OpenCV gets less to do: its bicubic resize does not antialias.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <opencv2/imgproc.hpp>
#include <reelay/reelay.hpp>
#include <vector>

namespace {

constexpr const char* mat_chain = "resize=1280x720,blur=1.5,sharpen=0.8";

/// Keeps its intermediate pictures, so that nothing is allocated per frame.
struct OpenCvChain {
  void apply(const cv::Mat& input, cv::Mat& output) {
    cv::resize(input, resized, {1280, 720}, 0, 0, cv::INTER_CUBIC);
    gaussian(resized, blurred, 11, 1.5);
    gaussian(blurred, mask, 7, 1);
    cv::addWeighted(blurred, 1.8, mask, -0.8, 0, output);
  }

  void gaussian(const cv::Mat& from, cv::Mat& to, int taps, double sigma) const {
    if (!separable) return cv::GaussianBlur(from, to, {taps, taps}, sigma, sigma, cv::BORDER_REFLECT);
    const cv::Mat kernel = cv::getGaussianKernel(taps, sigma, CV_32F);
    cv::sepFilter2D(from, to, -1, kernel, kernel, {-1, -1}, 0, cv::BORDER_REFLECT);
  }

  bool separable = false;
  cv::Mat resized, blurred, mask;
};

/// Times blocks of all the frames, each with its `drain`. The first block only warms up.
void print_time(std::string_view label, const std::vector<cv::Mat>& frames,
                const std::function<void(const cv::Mat&)>& filter, const std::function<void()>& drain = {}) {
  std::vector<double> times;
  for (int block = 0; block < 6; ++block) {
    const auto start = std::chrono::steady_clock::now();
    std::ranges::for_each(frames, filter);
    if (drain) drain();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    if (block > 0) times.push_back(time.count() / static_cast<double>(frames.size()));
  }
  std::ranges::sort(times);
  fmt::print("  {:32} {:8.0f} us\n", label, times[times.size() / 2]);
}

void compare_with(int threads, const std::vector<cv::Mat>& frames) {
  fmt::print("{} thread(s)\n", threads);
  cv::setNumThreads(threads);
  cv::Mat theirs, ours;
  for (const bool separable : {false, true}) {
    OpenCvChain chain{separable};
    print_time(separable ? "OpenCV, sepFilter2D" : "OpenCV, GaussianBlur", frames,
               [&](const cv::Mat& frame) { chain.apply(frame, theirs); });
  }
  for (const reelay::RunOn run_on : {reelay::RunOn::cpu, reelay::RunOn::automatic}) {
    reelay::Filter filter(mat_chain, {.run_on = run_on, .threads = threads});
    if (run_on != reelay::RunOn::cpu && !filter.on_gpu())
      return fmt::print("  Reelay GPU: skipped, no GPU\n");
    const std::string name = filter.on_gpu() ? "Reelay GPU, " : "Reelay CPU, ";
    print_time(name + "apply", frames, [&](const cv::Mat& frame) { filter.apply(frame, ours); });
    const auto receive_all = [&] {
      while (filter.receive(ours)) continue;
    };
    print_time(
        name + "submit and receive", frames,
        [&](const cv::Mat& frame) { filter.submit(frame), receive_all(); },
        [&] { filter.finish(), receive_all(); });
    fmt::print("  {:32} {:8.1f} dB\n", name + "against OpenCV", cv::PSNR(ours, theirs));
  }
}

}  // namespace

int main() try {
  // 200 MB, so that no frame is still in a cache when its turn comes again.
  std::vector<cv::Mat> frames(32);
  for (cv::Mat& frame : frames) {
    cv::Mat noise(270, 480, CV_8UC3);
    cv::randu(noise, 0, 256);
    cv::resize(noise, frame, {1920, 1080}, 0, 0, cv::INTER_CUBIC);
  }
  fmt::print("{} on 1920x1080 BGR; OpenCV {}\n", mat_chain, CV_VERSION);
  compare_with(1, frames);
  compare_with(cv::getNumberOfCPUs(), frames);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
