#pragma once

// All of the library. What this header adds to the others is filters for OpenCV's pictures.

#include <cstddef>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string_view>

#include "reelay/files.hpp"
#include "reelay/images.hpp"
#include "reelay/video.hpp"

#pragma GCC visibility push(default)
namespace reelay {
inline namespace v1 {

/// A picture's size and OpenCV type: 1, 3 or 4 channels (grey, BGR, BGRA) of `CV_8U` or `CV_16U`.
struct Shape {
  cv::Size size;
  int type = CV_8UC3;
};

/// A picture in the caller's device memory, laid out as in `cv::cuda::GpuMat`. Owns nothing.
struct DeviceImage {
  void* data = nullptr;
  std::size_t step = 0;  ///< Bytes from row to row.
  Shape shape;
};

/// A chain of filters, such as "resize=1280x720,blur=1.5", and the memory that it needs.
/// For one thread at a time; different filters may work at once. Size and type may differ from call to call.
class Filter {
 public:
  explicit Filter(std::string_view chain, const Options& options = {});
  /// Waits for work in flight.
  ~Filter();
  /// What was moved from can only be destroyed or assigned to.
  Filter(Filter&& other) noexcept;
  Filter& operator=(Filter&& other) noexcept;

  bool on_gpu() const;
  /// Holds for every frame that has not been begun. No frame is lost.
  void set_chain(std::string_view chain);
  /// What the chain makes of such an input.
  Shape output_shape(Shape input);

  /// Filters one picture, with no frames before or after it. `output` is allocated as by `cv::Mat::create`:
  /// one of the right shape is written in place. Either may be a region of a larger picture, and they may
  /// overlap.
  void apply(cv::InputArray input, cv::OutputArray output);
  cv::Mat apply(cv::InputArray input);

  /// Adds the next frame of a video, and waits only while every lane is busy. The caller may change the
  /// picture as soon as this returns. Results are kept until they are received.
  void submit(cv::InputArray frame);
  /// Ends the video, and waits until all of its results can be received. A later `submit` begins another.
  void finish();
  /// Gives the oldest result, in new memory that is the caller's. Never waits: false if it is not ready.
  bool receive(cv::Mat& result);

  /// `apply` on the GPU, as `ImageFilter::enqueue` describes it, captures included.
  void enqueue(const DeviceImage& input, const DeviceImage& output, CUstream_st* stream);

 private:
  struct __attribute__((visibility("hidden"))) State;
  std::unique_ptr<State> state_;
};

}  // namespace v1
}  // namespace reelay
#pragma GCC visibility pop
