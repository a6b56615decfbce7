#include "tests/support/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <stdexcept>

#include "pipeline/frame_pool.hpp"

namespace reelay::test {
namespace {

std::byte* address_of(const Frame& frame, int component, int x, int y) {
  const ComponentPlace place = component_place(frame.format.pixels, component);
  return frame.view.data[place.plane] + y * frame.view.pitch[place.plane] +
         std::ptrdiff_t{place.first + x * place.step} * frame.format.pixels.sample_bytes();
}

}  // namespace

FrameFormat format_of(Size size, PixelFormat pixels) {
  FrameFormat format{size, pixels};
  if (pixels.model == Model::rgb) format.color = {Matrix::rgb, Range::full};
  return format;
}

Image drawn(const FrameFormat& format, const std::function<double(int, int, int)>& value) {
  Image image{format};
  for (int c = 0; c < format.pixels.components(); ++c) {
    Samples& plane = image.planes.emplace_back(format.component_size(c));
    for (int y = 0; y < plane.size.height; ++y) {
      for (int x = 0; x < plane.size.width; ++x) plane.at(x, y) = value(c, x, y);
    }
  }
  return image;
}

Image scene(const FrameFormat& format, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<double> blocks(97);
  for (double& level : blocks) level = std::uniform_real_distribution(-1.0, 1.0)(random);
  return drawn(format, [&](int c, int x, int y) {
    const double level =
        blocks[(x / 11 + y / 13 * 29 + c * 41) % blocks.size()] * (format.pixels.is_chroma(c) ? 48 : 95);
    return std::round(
        std::ldexp(128 + level + static_cast<double>(random() % 2400) / 100 - 12, format.pixels.depth - 8));
  });
}

Image extremes(const FrameFormat& format, unsigned seed) {
  std::minstd_rand random(seed);
  return drawn(format, [&](int, int, int) { return random() % 1024 < 512 ? 0 : format.pixels.max_code(); });
}

Image flat(const FrameFormat& format, const std::vector<double>& codes) {
  return drawn(format, [&](int c, int, int) { return codes.at(c); });
}

Image with_noise(const Image& image, double sigma, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution noise(0.0, std::ldexp(sigma, image.format.pixels.depth - 8));
  return drawn(image.format, [&](int c, int x, int y) {
    return std::clamp<double>(std::round(image.planes[c].at(x, y) + noise(random)), 0,
                              image.format.pixels.max_code());
  });
}

Frame to_frame(const Image& image) {
  Frame frame = FramePool().take_frame(image.format);
  std::ranges::fill(frame.block, std::byte{0});
  for (int c = 0; c < image.format.pixels.components(); ++c) {
    const Samples& plane = image.planes[c];
    const int shift = component_place(image.format.pixels, c).shift;
    for (int y = 0; y < plane.size.height; ++y) {
      for (int x = 0; x < plane.size.width; ++x) {
        const auto code = static_cast<std::uint16_t>(static_cast<int>(plane.at(x, y)) << shift);
        std::memcpy(address_of(frame, c, x, y), &code, image.format.pixels.sample_bytes());
      }
    }
  }
  return frame;
}

Image to_image(const Frame& frame) {
  return drawn(frame.format, [&](int c, int x, int y) {
    std::uint16_t code = 0;
    std::memcpy(&code, address_of(frame, c, x, y), frame.format.pixels.sample_bytes());
    return std::ldexp(code, -component_place(frame.format.pixels, c).shift);
  });
}

Difference difference(const Image& a, const Image& b) {
  if (!std::ranges::equal(a.planes, b.planes, {}, &Samples::size, &Samples::size)) {
    throw std::logic_error("cannot compare " + to_string(a.format) + " with " + to_string(b.format));
  }
  Difference result{0, std::numeric_limits<double>::infinity()};
  for (std::size_t c = 0; c < a.planes.size(); ++c) {
    double squares = 0;
    for (std::size_t i = 0; i < a.planes[c].values.size(); ++i) {
      const double error = std::abs(a.planes[c].values[i] - b.planes[c].values[i]);
      result.largest = std::max(result.largest, error);
      squares += error * error;
    }
    const double mean_square = squares / static_cast<double>(a.planes[c].values.size());
    result.psnr = std::min(result.psnr, 20 * std::log10(a.format.pixels.max_code() / std::sqrt(mean_square)));
  }
  return result;
}

}  // namespace reelay::test
