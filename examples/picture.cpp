// Filters one cv::Mat, and then a region of it in place.

#include <iostream>
#include <opencv2/core.hpp>
#include <reelay/reelay.hpp>

int main() try {
  cv::Mat picture(1080, 1920, CV_8UC3, cv::Scalar(200, 120, 40));
  reelay::Filter filter("resize=1280x720,sharpen=0.5");
  const cv::Mat small = filter.apply(picture);

  cv::Mat face = picture(cv::Rect(800, 200, 320, 400));
  filter.set_chain("blur=12");
  filter.apply(face, face);

  std::cout << small.size() << " of " << cv::mean(small) << " on the "
            << (filter.on_gpu() ? "GPU\n" : "CPU\n");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
