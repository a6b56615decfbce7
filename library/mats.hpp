#pragma once

#include "reelay/reelay.hpp"

// OpenCV's pictures as images.
namespace reelay {

Shape shape_of(const ImageShape& shape);

// These throw a usage error for what Reelay does not take. The images share the pixels.
ImageShape image_shape_of(Shape shape);
Image image_of(const cv::Mat& mat);
Image image_of(const DeviceImage& image);

}  // namespace reelay
