// Reads 16 frames, spread over a video, as a network takes them. It needs no OpenCV.

#include <iostream>
#include <reelay/video.hpp>

int main(int argc, char** argv) try {
  reelay::VideoOptions options;
  options.mean = {0.485F, 0.456F, 0.406F};
  options.deviation = {0.229F, 0.224F, 0.225F};
  reelay::Video video(argc > 1 ? argv[1] : "demo", "resize=224x224", options);

  std::vector<std::int64_t> numbers;
  for (int i = 0; i < 16; ++i) numbers.push_back(i * (video.size() - 1) / 15);
  reelay::ImageShape shape = video.shape();
  shape.count = 16;
  std::vector<float> batch(shape.bytes() / sizeof(float));
  video.read(numbers, reelay::dense_image(batch.data(), shape, reelay::Layout::chw));

  std::cout << shape.count << " of " << video.size() << " frames, " << batch.size() << " floats\n";
} catch (const reelay::Error& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(error.fault());
}
