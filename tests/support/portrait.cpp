#include "tests/support/portrait.hpp"

#include <cstdint>
#include <initializer_list>

namespace reelay::test {
namespace {

constexpr std::initializer_list<std::uint8_t> ppm_file{
#include "astronaut.inc"
};

int rgb_at(int channel, int x, int y) {
  constexpr Size size{192, 144};
  if (x < 0 || y < 0 || x >= size.width || y >= size.height) return 128;
  return *(ppm_file.end() - 3 * (size.area() - y * size.width - x) + channel);
}

}  // namespace

Image portrait(const FrameFormat& format, Point at) {
  const PixelFormat& pixels = format.pixels;
  return drawn(format, [&](int c, int x, int y) {
    if (c == pixels.color_components()) return pixels.max_code();
    const Point step = pixels.is_chroma(c) ? pixels.chroma_step : Point{1, 1};
    const auto rgb = [&](int channel) { return rgb_at(channel, x * step.x - at.x, y * step.y - at.y); };
    const int luma = (2 * rgb(0) + 7 * rgb(1) + rgb(2)) / 10;
    const int yuv = c == 0 ? 16 + luma * 6 / 7 : 128 + (rgb(c == 1 ? 2 : 0) - luma) / 2;
    return (pixels.model == Model::rgb ? rgb(c) : yuv) << (pixels.depth - 8);
  });
}

std::vector<Frame> as_clip(const std::vector<Image>& images) {
  std::vector<Frame> frames;
  for (const Image& image : images) {
    frames.push_back(to_frame(image));
    frames.back().time = {std::ssize(frames) - 1, 1, {1, 25}};
  }
  return frames;
}

}  // namespace reelay::test
