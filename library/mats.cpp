#include "library/mats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <opencv2/core.hpp>

namespace reelay {
namespace {

PixelFormat mat_pixels(int channels, int depth) {
  if (channels == 1) return PixelFormat::gray(depth);
  PixelFormat pixels = PixelFormat::rgb(depth, channels == 4 ? Packing::bgra : Packing::bgr);
  pixels.alpha = channels == 4;
  return pixels;
}

Frame frame_at(void* data, std::size_t step, Shape shape, Memory memory) {
  Frame frame{.format = format_of(shape), .memory = memory};
  const std::size_t row = plane_extent(frame.format, 0).row_bytes;
  if (data == nullptr) throw Error(Fault::usage, "the picture has no memory");
  if (step < row || step > INT_MAX)
    throw Error(Fault::usage, fmt::format("a step of {} bytes does not fit rows of {}", step, row));
  if ((reinterpret_cast<std::uintptr_t>(data) | step) % frame.format.pixels.sample_bytes() != 0)
    throw Error(Fault::usage, "a picture of 16 bits needs an even address and step");
  frame.view = {{static_cast<std::byte*>(data)}, {static_cast<std::ptrdiff_t>(step)}};
  return frame;
}

const std::byte* end_of(const Frame& frame) {
  const PlaneExtent extent = plane_extent(frame.format, 0);
  return frame.view.data[0] + (extent.rows - 1) * frame.view.pitch[0] + extent.row_bytes;
}

}  // namespace

FrameFormat format_of(Shape shape) {
  const Size size{shape.size.width, shape.size.height};
  if (shape.size.empty()) throw Error(Fault::usage, "the picture is empty");
  if (std::max(size.width, size.height) > max_side) {
    throw Error(Fault::usage, fmt::format("the picture is {}, and the limit is {} pixels a side",
                                          to_string(size), max_side));
  }
  const int depth = CV_MAT_DEPTH(shape.type);
  const int channels = CV_MAT_CN(shape.type);
  if ((depth != CV_8U && depth != CV_16U) || channels == 2 || channels > 4) {
    throw Error(Fault::usage, fmt::format("the picture is {}; use 1, 3 or 4 channels of CV_8U or CV_16U",
                                          cv::typeToString(shape.type)));
  }
  return {.size = size,
          .pixels = mat_pixels(channels, depth == CV_8U ? 8 : 16),
          .color = {.matrix = channels == 1 ? default_matrix(size) : Matrix::rgb, .range = Range::full}};
}

FrameFormat mat_format(const ChainOutput& offer) {
  const PixelFormat& offered = offer.format.pixels;
  FrameFormat format =
      offer.as(mat_pixels(offered.alpha ? 4 : offered.components(), offered.depth > 8 ? 16 : 8));
  format.color.range = Range::full;
  return format;
}

Shape shape_of(const FrameFormat& format) {
  return {{format.size.width, format.size.height},
          CV_MAKETYPE(format.pixels.depth > 8 ? CV_16U : CV_8U, format.pixels.components())};
}

Frame frame_of(const cv::Mat& mat) {
  if (mat.dims > 2) throw Error(Fault::usage, fmt::format("the picture has {} dimensions, not 2", mat.dims));
  const std::size_t step = mat.rows > 1 ? mat.step[0] : mat.cols * mat.elemSize1() * mat.channels();
  return frame_at(mat.data, step, {{mat.cols, mat.rows}, mat.type()}, Memory::pageable);
}

Frame frame_of(const DeviceImage& image) {
  return frame_at(image.data, image.step, image.shape, Memory::device);
}

cv::Mat mat_of(const Frame& frame) {
  const Shape shape = shape_of(frame.format);
  return {shape.size, shape.type, frame.view.data[0], static_cast<std::size_t>(frame.view.pitch[0])};
}

bool overlap(const Frame& first, const Frame& second) {
  return std::less()(first.view.data[0], end_of(second)) && std::less()(second.view.data[0], end_of(first));
}

void copy_rows(const cv::Mat& from, const cv::Mat& to, int threads) {
  constexpr std::size_t stripe_bytes = std::size_t{512} << 10;
  const auto stripes = static_cast<int>(from.total() * from.elemSize() / stripe_bytes) + 1;
  cv::parallel_for_(
      {0, from.rows}, [&](const cv::Range& rows) { from.rowRange(rows).copyTo(to.rowRange(rows)); },
      threads > 0 ? std::min(threads, stripes) : stripes);
}

}  // namespace reelay
