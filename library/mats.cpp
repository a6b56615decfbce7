#include "library/mats.hpp"

#include <fmt/core.h>

#include <climits>
#include <opencv2/core.hpp>

#include "library/image_frames.hpp"

namespace reelay {
namespace {

Image image_at(void* data, std::size_t step, Shape shape, bool on_device) {
  Image image = dense_image(data, image_shape_of(shape), Layout::hwc, on_device);
  if (std::cmp_less(step, image.strides.row) || step > INT_MAX)
    throw Error(Fault::usage,
                fmt::format("a step of {} bytes does not fit rows of {}", step, image.strides.row));
  image.strides.row = static_cast<std::ptrdiff_t>(step);
  image.order = Order::bgr;
  check_image(image);
  return image;
}

}  // namespace

Shape shape_of(const ImageShape& shape) {
  return {{shape.width, shape.height},
          CV_MAKETYPE(shape.element == Element::uint8 ? CV_8U : CV_16U, shape.channels)};
}

ImageShape image_shape_of(Shape shape) {
  const int depth = CV_MAT_DEPTH(shape.type);
  const int channels = CV_MAT_CN(shape.type);
  if ((depth != CV_8U && depth != CV_16U) || channels == 2 || channels > 4) {
    throw Error(Fault::usage, fmt::format("the picture is {}; use 1, 3 or 4 channels of CV_8U or CV_16U",
                                          cv::typeToString(shape.type)));
  }
  const ImageShape result{1, shape.size.height, shape.size.width, channels,
                          depth == CV_8U ? Element::uint8 : Element::uint16};
  check_shape(result);
  return result;
}

Image image_of(const cv::Mat& mat) {
  if (mat.dims > 2) throw Error(Fault::usage, fmt::format("the picture has {} dimensions, not 2", mat.dims));
  const std::size_t step = mat.rows > 1 ? mat.step[0] : mat.cols * mat.elemSize1() * mat.channels();
  return image_at(mat.data, step, {{mat.cols, mat.rows}, mat.type()}, false);
}

Image image_of(const DeviceImage& image) { return image_at(image.data, image.step, image.shape, true); }

}  // namespace reelay
