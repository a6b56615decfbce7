#include "pipeline/demo_picture.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "filters/color/color_matrix.hpp"

namespace reelay {
namespace {

struct Rgb {
  double red = 0;
  double green = 0;
  double blue = 0;
};

/// Draws on the three planes of a frame. Positions run from 0 to 1; lengths are shares of the height.
class Canvas {
 public:
  explicit Canvas(const Frame& frame) {
    const FrameFormat rgb{
        .size = frame.format.size, .pixels = PixelFormat::rgb(), .color = {Matrix::rgb, Range::full}};
    to_yuv_ = color_transform(rgb, frame.format);
    for (int c = 0; c < 3; ++c) {
      const Size size = frame.format.component_size(c);
      planes_.at(c) = cv::Mat(size.height, size.width, CV_8U, frame.view.data.at(c), frame.view.pitch.at(c));
    }
  }

  void gradient(Rgb top, Rgb bottom) {
    paint(top, [&](cv::Mat& plane, double first, int c) {
      const double last = code(bottom, c);
      for (int row = 0; row < plane.rows; ++row)
        plane.row(row) = std::lerp(first, last, 1.0 * row / plane.rows);
    });
  }

  void polygon(const std::vector<cv::Point2d>& corners, Rgb color) {
    paint(color, [&](cv::Mat& plane, double value, int) {
      std::vector<cv::Point> points;
      points.reserve(corners.size());
      for (const cv::Point2d corner : corners) points.push_back(fixed_point(plane, corner));
      cv::fillPoly(plane, std::vector{points}, value, cv::LINE_AA, fraction_bits);
    });
  }

  void box(cv::Point2d corner, cv::Point2d size, Rgb color) {
    polygon({corner, {corner.x + size.x, corner.y}, corner + size, {corner.x, corner.y + size.y}}, color);
  }

  void disc(cv::Point2d centre, double radius, Rgb color) {
    paint(color, [&](cv::Mat& plane, double value, int) {
      cv::circle(plane, fixed_point(plane, centre), fixed_point(plane, {0, radius}).y, value, cv::FILLED,
                 cv::LINE_AA, fraction_bits);
    });
  }

  void text(const std::string& words, cv::Point2d baseline, double height, Rgb color) {
    paint(color, [&](cv::Mat& plane, double value, int) {
      const double scale = height * plane.rows / 22;  // The font is 22 units high.
      cv::putText(plane, words, fixed_point(plane, baseline) / (1 << fraction_bits), cv::FONT_HERSHEY_DUPLEX,
                  scale, value, std::max(1, cvRound(scale * 1.5)), cv::LINE_AA);
    });
  }

 private:
  static constexpr int fraction_bits = 4;

  static cv::Point fixed_point(const cv::Mat& plane, cv::Point2d at) {
    return {cvRound(at.x * (plane.cols << fraction_bits)), cvRound(at.y * (plane.rows << fraction_bits))};
  }

  double code(Rgb color, int c) const {
    const auto& gain = to_yuv_.gain.at(c);
    return gain[0] * color.red + gain[1] * color.green + gain[2] * color.blue + to_yuv_.offset.at(c);
  }

  template <class Draw>
  void paint(Rgb color, Draw draw) {
    for (int c = 0; c < 3; ++c) draw(planes_.at(c), code(color, c), c);
  }

  ColorTransform to_yuv_;
  std::array<cv::Mat, 3> planes_;
};

constexpr Rgb demo_white{240, 240, 235};
constexpr double full_turn = 2 * std::numbers::pi;

void draw_hills(Canvas& canvas) {
  constexpr std::array shades{Rgb{104, 72, 120}, Rgb{62, 52, 98}, Rgb{28, 32, 62}};
  for (int layer = 0; layer < 3; ++layer) {
    std::vector<cv::Point2d> ridge{{1, 1}, {0, 1}};
    for (int i = 0; i <= 200; ++i) {
      const double x = i / 200.0;
      const double height =
          0.05 * std::sin(x * 7 + layer * 2) + 0.02 * std::sin(x * 23 + layer) + 0.005 * std::sin(x * 90);
      ridge.emplace_back(x, 0.62 + 0.08 * layer + height);
    }
    canvas.polygon(ridge, shades.at(layer));
  }
}

void draw_swatches(Canvas& canvas) {
  constexpr std::array bars{Rgb{191, 191, 191}, Rgb{191, 191, 0}, Rgb{0, 191, 191}, Rgb{0, 191, 0},
                            Rgb{191, 0, 191},   Rgb{191, 0, 0},   Rgb{0, 0, 191},   Rgb{0, 0, 0}};
  for (int i = 0; i < 8; ++i) {
    const double level = 255.0 * i / 7;
    canvas.box({i / 16.0, 0.9}, {1 / 16.0, 0.1}, bars.at(i));
    canvas.box({0.5 + i / 16.0, 0.9}, {1 / 16.0, 0.1}, {level, level, level});
  }
}

}  // namespace

DemoPicture::DemoPicture(Size size)
    : backdrop_(FramePool().take_frame({.size = size, .color = {.matrix = default_matrix(size)}})) {
  Canvas canvas(backdrop_);
  canvas.gradient({18, 28, 78}, {255, 140, 90});
  canvas.disc({0.3, 0.6}, 0.13, {255, 214, 130});
  draw_hills(canvas);
  draw_swatches(canvas);
  canvas.text("Reelay", {0.36, 0.3}, 0.11, demo_white);
}

Frame DemoPicture::draw(std::int64_t index, FramePool& pool) const {
  Frame frame = pool.take_frame(format());
  frame.time = {index, 1, {1, frames_per_second}};
  copy_pixels(format(), backdrop_.view, frame.view);
  const double seconds = frame.time.seconds();
  Canvas canvas(frame);

  // A turning star of ever finer spokes shows what blur, sharpen and resize do.
  const cv::Point2d hub{0.8, 0.36};
  const auto on_rim = [&](double angle) {
    return hub + cv::Point2d(std::cos(angle) / format().display_aspect(), std::sin(angle)) * 0.17;
  };
  constexpr int spokes = 24;
  for (int spoke = 0; spoke < spokes; ++spoke) {
    const double angle = seconds * 0.4 + spoke * full_turn / spokes;
    canvas.polygon({hub, on_rim(angle), on_rim(angle + full_turn / spokes / 2)}, demo_white);
  }
  canvas.disc({0.5 + 0.42 * std::sin(seconds * 0.7), 0.85 - 0.33 * std::abs(std::sin(seconds * 2.2))}, 0.05,
              {40, 210, 190});
  canvas.text(fmt::format("frame {:05}", index), {0.415, 0.4}, 0.035, demo_white);
  return frame;
}

}  // namespace reelay
