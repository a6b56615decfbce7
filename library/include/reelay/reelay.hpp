#pragma once

// Reelay's filters for OpenCV pictures, device memory and files. It needs C++17, and no CUDA or FFmpeg
// headers.
//
// Errors: a failure that Reelay foresees is a `reelay::Error`, whose message names the cause. After a
// `Fault::usage` nothing has changed. After any other failure a `Filter` has lost the frames that were not
// finished, and can be used again. Nothing is printed.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "reelay/error.hpp"

/// What `cudaStream_t` points to.
struct CUstream_st;

#pragma GCC visibility push(default)
namespace reelay {
inline namespace v1 {

/// `automatic` takes the GPU where one works. `cuda` never falls back: it throws.
enum class RunOn { automatic, cuda, cpu };

struct Options {
  RunOn run_on = RunOn::automatic;
  int device = 0;   ///< Which GPU. Calls make it the calling thread's current CUDA device.
  int threads = 0;  ///< The most CPU threads to use; 0 is one per core.
  int lanes = 4;    ///< Frames in flight on a GPU, 1 to 16.
  Notify notify;    ///< Hears which processor was taken and why, and what was assumed or dropped.
};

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

  /// `apply` on the GPU, after all that is in `stream` and before all that is put there later. It waits on
  /// the host only when the chain or the shape has changed, or an overlay has a new frame. The pictures must
  /// not overlap, and must live until the stream has passed this call. The stream must not be under capture.
  void enqueue(const DeviceImage& input, const DeviceImage& output, CUstream_st* stream);

 private:
  struct __attribute__((visibility("hidden"))) State;
  std::unique_ptr<State> state_;
};

struct FileProgress {
  std::int64_t frames = 0;         ///< Written so far.
  std::optional<double> fraction;  ///< From 0 to 1, if the input's length is known.
};

struct FileOptions : Options {
  std::string codec;  ///< One of FFmpeg's encoders. Left empty, it follows from the output's extension.
  std::optional<double> crf;
  std::string speed;  ///< The encoder's preset, such as "veryfast".
  bool overwrite = false;
  /// Runs on the calling thread, about ten times a second once the input is open. False cancels.
  std::function<bool(const FileProgress&)> progress;
};

struct FileResult {
  bool cancelled = false;
  std::int64_t frames = 0;
  std::string damage;  ///< What was wrong with an input that could be read only in part; else empty.
};

/// What `reelay convert` does, sound and subtitles included. A failure or a cancel leaves no output behind,
/// but for what has been recorded of a live input. Thread-safe. It takes over the process's FFmpeg log
/// callback.
FileResult convert_file(const std::string& input, const std::string& output, std::string_view chain,
                        const FileOptions& options = {});

}  // namespace v1
}  // namespace reelay
#pragma GCC visibility pop
