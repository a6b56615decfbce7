#include "library/image_frames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <opencv2/core/hal/hal.hpp>

namespace reelay {
namespace {

struct Axis {
  std::ptrdiff_t stride = 0;
  int length = 0;
};

std::array<Axis, 4> axes_of(const Image& image) {
  const auto& [picture, row, column, channel] = image.strides;
  const ImageShape& shape = image.shape;
  std::array<Axis, 4> axes{
      {{picture, shape.count}, {row, shape.height}, {column, shape.width}, {channel, shape.channels}}};
  for (Axis& axis : axes) {
    if (axis.length <= 1) axis.stride = 0;  // Array libraries put anything there.
  }
  return axes;
}

/// From a pixel's first channel to that component.
std::ptrdiff_t offset_of(const Image& image, int component) {
  const bool is_swapped = image.order == Order::bgr && image.shape.channels >= 3 && component < 3;
  return (is_swapped ? 2 - component : component) * image.strides.channel;
}

bool lies_as(const Image& image, Packing packing) {
  const int bytes = bytes_of(image.shape.element);
  const PixelFormat pixels = format_of(image.shape, packing).pixels;
  if (image.shape.width > 1 && image.strides.column != component_place(pixels, 0).step * bytes) return false;
  for (int c = 1; c < image.shape.channels && packing != Packing::planar; ++c) {
    const int samples = component_place(pixels, c).first - component_place(pixels, 0).first;
    if (offset_of(image, c) - offset_of(image, 0) != samples * bytes) return false;
  }
  return true;
}

void copy_row(const Image& from, const Image& to, int y) {
  const ImageShape& shape = from.shape;
  const auto start_in = [y](const Image& image, int channel) {
    return static_cast<std::uint8_t*>(image.data) + (y * image.strides.row + channel * image.strides.channel);
  };
  if (from.strides.column == 1 && has_packed_bytes(to)) {
    std::array<const std::uint8_t*, max_planes> planes{};
    for (int c = 0; c < shape.channels; ++c) planes[c] = start_in(from, c);
    return cv::hal::merge8u(planes.data(), start_in(to, 0), shape.width, shape.channels);
  }
  const int element = bytes_of(shape.element);
  const int together = from.strides.channel == element && to.strides.channel == element ? shape.channels : 1;
  const int bytes = element * together;
  const int at_once = from.strides.column == bytes && to.strides.column == bytes ? shape.width : 1;
  for (int c = 0; c < shape.channels; c += together) {
    for (int x = 0; x < shape.width; x += at_once)
      std::memcpy(start_in(to, c) + x * to.strides.column, start_in(from, c) + x * from.strides.column,
                  at_once * bytes);
  }
}

}  // namespace

std::string to_string(const ImageShape& shape) {
  constexpr std::array names{"uint8", "uint16", "float16", "float32"};
  return fmt::format("{} of {}x{} with {} channel{} of {}", shape.count, shape.width, shape.height,
                     shape.channels, shape.channels == 1 ? "" : "s",
                     names.at(static_cast<std::size_t>(shape.element)));
}

void check_shape(const ImageShape& shape) {
  if (shape.width <= 0 || shape.height <= 0 || shape.count < 0)
    throw Error(Fault::usage, "the picture is empty");
  if (std::max(shape.width, shape.height) > max_side) {
    throw Error(Fault::usage, fmt::format("the picture is {}x{}, and the limit is {} pixels a side",
                                          shape.width, shape.height, max_side));
  }
  if (shape.channels != 1 && shape.channels != 3 && shape.channels != 4)
    throw Error(Fault::usage, fmt::format("the picture has {} channels; use 1, 3 or 4", shape.channels));
}

void check_image(const Image& image) {
  check_shape(image.shape);
  if (image.shape.count == 0) return;
  if (image.data == nullptr) throw Error(Fault::usage, "the picture has no memory");
  const std::array<Axis, 4> axes = axes_of(image);
  auto offsets = reinterpret_cast<std::uintptr_t>(image.data);
  for (const Axis& axis : axes) offsets |= axis.stride;
  const int bytes = bytes_of(image.shape.element);
  if (offsets % bytes != 0) {
    throw Error(
        Fault::usage,
        fmt::format("a picture of {} bits needs an even address and steps of whole samples", 8 * bytes));
  }
  if (std::max(std::abs(axes[1].stride), std::abs(axes[2].stride)) > INT_MAX)
    throw Error(Fault::usage, "the picture's rows or columns are more than 2 GB apart");
}

void check_output(const Image& image, const ImageShape& shape) {
  const auto as_tuple = [](const ImageShape& of) {
    return std::tuple(of.count, of.height, of.width, of.channels, of.element);
  };
  if (as_tuple(image.shape) != as_tuple(shape)) {
    throw Error(Fault::usage,
                fmt::format("the output is {}, and must be {}", to_string(image.shape), to_string(shape)));
  }
  check_image(image);
  std::array<Axis, 4> axes = axes_of(image);
  std::ranges::sort(axes, {}, [](const Axis& axis) { return std::abs(axis.stride); });
  std::ptrdiff_t inner = bytes_of(shape.element);
  for (const Axis& axis : axes) {
    if (axis.length <= 1 || shape.count == 0) continue;
    if (std::abs(axis.stride) < inner) throw Error(Fault::usage, "the output's samples overlap each other");
    inner += std::abs(axis.stride) * (axis.length - 1);
  }
}

RowLayout row_layout_of(const Image& image) {
  const ImageShape& shape = image.shape;
  if (shape.element == Element::uint8 || shape.element == Element::uint16) {
    const Packing rgb = shape.channels == 4 ? Packing::rgba : Packing::rgb;
    const Packing bgr = shape.channels == 4 ? Packing::bgra : Packing::bgr;
    for (const Packing packing : {rgb, bgr, Packing::planar}) {
      if ((shape.channels > 1 || packing == Packing::planar) && lies_as(image, packing)) return packing;
    }
  }
  static_assert(static_cast<int>(Element::float16) == static_cast<int>(ForeignSamples::Type::float16));
  return ForeignSamples{static_cast<ForeignSamples::Type>(shape.element),
                        static_cast<int>(axes_of(image)[2].stride)};
}

FrameFormat format_of(const ImageShape& shape, const RowLayout& layout) {
  const Size size{shape.width, shape.height};
  PixelFormat pixels = array_pixels(shape.channels, shape.element == Element::uint8 ? 8 : 16);
  if (const auto* packing = std::get_if<Packing>(&layout)) pixels.packing = *packing;
  return {
      .size = size,
      .pixels = pixels,
      .color = {.matrix = shape.channels == 1 ? default_matrix(size) : Matrix::rgb, .range = Range::full}};
}

Frame frame_of(const Image& image) {
  Frame frame{.format = format_of(image.shape, row_layout_of(image)),
              .memory = image.on_device ? Memory::device : Memory::pageable};
  const PixelFormat& pixels = frame.format.pixels;
  for (int c = 0; c < image.shape.channels; ++c) {
    const ComponentPlace place = component_place(pixels, c);
    frame.view.data[place.plane] =
        static_cast<std::byte*>(image.data) + (offset_of(image, c) - place.first * pixels.sample_bytes());
    frame.view.pitch[place.plane] = axes_of(image)[1].stride;
  }
  return frame;
}

Image picture_of(const Image& batch, std::size_t index) {
  Image picture = batch;
  picture.data =
      static_cast<std::byte*>(batch.data) + static_cast<std::ptrdiff_t>(index) * batch.strides.picture;
  picture.shape.count = 1;
  return picture;
}

Image compact_like(const Image& image) {
  const bool is_planar = std::abs(image.strides.column) < std::abs(image.strides.channel);
  Image compact = dense_image(nullptr, image.shape, is_planar ? Layout::chw : Layout::hwc);
  compact.shape.count = 1;
  compact.order = image.order;
  compact.strides.row = round_up<std::ptrdiff_t>(compact.strides.row, 64);
  if (is_planar) compact.strides.channel = compact.strides.row * image.shape.height;
  return compact;
}

bool has_packed_bytes(const Image& image) {
  return image.shape.element == Element::uint8 && image.shape.channels > 1 && image.strides.channel == 1 &&
         image.strides.column == image.shape.channels;
}

std::span<std::byte> span_of(const Image& image) {
  if (image.shape.count == 0) return {};
  std::ptrdiff_t lowest = 0;
  std::size_t bytes = bytes_of(image.shape.element);
  for (const Axis& axis : axes_of(image)) {
    lowest += std::min<std::ptrdiff_t>(axis.stride, 0) * (axis.length - 1);
    bytes += std::abs(axis.stride) * (axis.length - 1);
  }
  return {static_cast<std::byte*>(image.data) + lowest, bytes};
}

bool overlap(const Image& first, const Image& second) {
  const std::span one = span_of(first);
  const std::span other = span_of(second);
  return std::less()(one.data(), other.data() + other.size()) &&
         std::less()(other.data(), one.data() + one.size());
}

// Not `cv::parallel_for_`, which keeps memory for every thread that has ever called it.
void copy_picture(const Image& from, const Image& to, Workers& workers) {
  const ImageShape shape = picture_of(from, 0).shape;
  constexpr std::size_t stripe_bytes = std::size_t{512} << 10;
  const int rows = ceil_div(shape.height, static_cast<int>(shape.bytes() / stripe_bytes) + 1);
  workers.for_each(ceil_div(shape.height, rows), [&](std::size_t stripe) {
    const int top = static_cast<int>(stripe) * rows;
    for (int y = top; y < std::min(top + rows, shape.height); ++y) copy_row(from, to, y);
  });
}

}  // namespace reelay
