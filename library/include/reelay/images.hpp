#pragma once

// Filters for plain strided images, one or a batch at a time, with results as a network takes them.

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "reelay/options.hpp"

#pragma GCC visibility push(default)
namespace reelay {
inline namespace v1 {

/// Whole numbers are full range. Floats run from 0 to 1, and are worked on in 16 bits where they come in.
enum class Element { uint8, uint16, float16, float32 };
/// Of the colour channels. Alpha is straight, and comes last.
enum class Order { rgb, bgr };
enum class Layout { hwc, chw };

constexpr int bytes_of(Element element) {
  return element == Element::uint8 ? 1 : element == Element::float32 ? 4 : 2;
}

struct ImageShape {
  int count = 1;  ///< Of the pictures in a batch.
  int height = 0;
  int width = 0;
  int channels = 3;  ///< 1, 3 or 4: grey, colour, or colour and alpha.
  Element element = Element::uint8;

  constexpr std::size_t bytes() const {
    return std::size_t{1} * count * height * width * channels * bytes_of(element);
  }
};

/// In bytes: any multiples of an element's size, negative ones too.
struct Strides {
  std::ptrdiff_t picture = 0;
  std::ptrdiff_t row = 0;
  std::ptrdiff_t column = 0;
  std::ptrdiff_t channel = 0;
};

/// A batch of pictures in the caller's memory. Owns nothing.
struct Image {
  void* data = nullptr;  ///< The first channel of the first picture's top left pixel.
  ImageShape shape;
  Strides strides;
  Order order = Order::rgb;
  bool on_device = false;
};

/// With no gaps, in `shape.bytes()` of memory.
constexpr Image dense_image(void* data, ImageShape shape, Layout layout = Layout::hwc,
                            bool on_device = false) {
  const std::ptrdiff_t element = bytes_of(shape.element);
  const std::ptrdiff_t plane = element * shape.width * shape.height;
  const std::ptrdiff_t column = layout == Layout::hwc ? element * shape.channels : element;
  const Strides strides{plane * shape.channels, column * shape.width, column,
                        layout == Layout::hwc ? element : plane};
  return {data, shape, strides, Order::rgb, on_device};
}

struct ImageOptions : Options {
  /// Of results. Left unset, it is `float32` with a mean or a deviation, `uint8` for a video, and else the
  /// input's.
  std::optional<Element> element;
  /// Of results. Left at 0, a filter's have what the chain makes of its input. A video's have 3, unless the
  /// chain itself makes grey or alpha.
  int channels = 0;
  /// A float result is `(value - mean) / deviation`. Each has no number, one for all channels, or one for
  /// each, in the result's order.
  std::vector<float> mean;
  std::vector<float> deviation;
};

/// A chain, and the memory that it needs. Each picture is filtered on its own, as a video's first frame.
/// For one thread at a time; different filters may work at once. Shapes may differ from call to call.
class ImageFilter {
 public:
  explicit ImageFilter(std::string_view chain, const ImageOptions& options = {});
  /// Waits for work in flight.
  ~ImageFilter();
  /// What was moved from can only be destroyed or assigned to.
  ImageFilter(ImageFilter&& other) noexcept;
  ImageFilter& operator=(ImageFilter&& other) noexcept;

  bool on_gpu() const;
  /// What the chain makes of such an input.
  ImageShape output_shape(ImageShape input);

  /// Between images in host memory that do not overlap. `output` has the shape that `output_shape` tells.
  void apply(const Image& input, const Image& output);

  /// The same between images in device memory, with one launch for the batch: after all that is in `stream`,
  /// and before all that is put there later. It waits on the host only for a new shape or layout, or where an
  /// overlay has a new frame. The images must live until the stream has passed this call.
  ///
  /// On a stream that is being captured, it enqueues its kernels directly. The call before must have had the
  /// same shapes and layouts, and the chain must not depend on time or on earlier frames. The caller's graph
  /// then uses this filter's memory: the filter must outlive it, and do no other work while it runs.
  void enqueue(const Image& input, const Image& output, CUstream_st* stream);
  /// Whether `enqueue` has been captured.
  bool was_captured() const;

 private:
  struct __attribute__((visibility("hidden"))) State;
  std::unique_ptr<State> state_;
};

}  // namespace v1
}  // namespace reelay
#pragma GCC visibility pop
