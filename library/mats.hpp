#pragma once

#include "filters/core/picture/chain_output.hpp"
#include "pipeline/frame.hpp"
#include "reelay/reelay.hpp"

// Between OpenCV's pictures and Reelay's frames.
namespace reelay {

/// Throws a usage error for a size or type that Reelay does not take.
FrameFormat format_of(Shape shape);
/// The nearest format that a `cv::Mat` can hold.
FrameFormat mat_format(const ChainOutput& offer);
Shape shape_of(const FrameFormat& format);

// These share the pixels, and own nothing. Those that make a frame throw as `format_of` does.
Frame frame_of(const cv::Mat& mat);
Frame frame_of(const DeviceImage& image);
cv::Mat mat_of(const Frame& frame);

/// Whether the spans from the first pixel to the last meet.
bool overlap(const Frame& first, const Frame& second);
/// Between pictures of one shape, on OpenCV's threads: one core needs longer for it than the GPU for a frame.
void copy_rows(const cv::Mat& from, const cv::Mat& to, int threads);

}  // namespace reelay
