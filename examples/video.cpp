// Keeps several frames in flight, and changes the chain midway.

#include <iostream>
#include <opencv2/core.hpp>
#include <reelay/reelay.hpp>

namespace {

/// Stands for a cv::VideoCapture.
struct Camera {
  bool read(cv::Mat& frame) {
    frame = cv::Mat(360, 640, CV_8UC3, cv::Scalar::all(10 * frames));
    return ++frames <= 6;
  }
  int frames = 0;
};

void show(const cv::Mat& result) { std::cout << result.size() << " of " << cv::mean(result)[0] << '\n'; }

}  // namespace

int main() try {
  Camera camera;
  reelay::Filter filter("resize=x180");
  cv::Mat frame, result;
  while (camera.read(frame)) {
    if (camera.frames == 4) filter.set_chain("resize=x90,blur=2");
    filter.submit(frame);
    while (filter.receive(result)) show(result);
  }
  filter.finish();
  while (filter.receive(result)) show(result);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
