#include "library/python/arrays.hpp"

#include <fmt/core.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <climits>

#include "library/image_frames.hpp"
#include "library/python/device_memory.hpp"
#include "library/python/unlocked.hpp"

namespace reelay::python {
namespace {

namespace nb = nanobind;

constexpr std::array all_elements{Element::uint8, Element::uint16, Element::float16, Element::float32};

nb::dlpack::dtype dtype_of(Element element) {
  using enum nb::dlpack::dtype_code;
  const bool is_whole = element == Element::uint8 || element == Element::uint16;
  return {static_cast<std::uint8_t>(is_whole ? UInt : Float),
          static_cast<std::uint8_t>(8 * bytes_of(element)), 1};
}

/// Axes that an array lacks are taken as 1 long: first the batch's, and then the channels'.
View view_of(const nb::ndarray<nb::ro>& array, bool channels_first, bool is_bgr) {
  const auto* element = std::ranges::find(all_elements, array.dtype(), dtype_of);
  if (element == all_elements.end())
    throw Error(Fault::usage, "the pictures must be of uint8, uint16, float16 or float32");
  if (array.ndim() < 2 || array.ndim() > 4) {
    throw Error(
        Fault::usage,
        fmt::format("the pictures have {} dimensions; use (H, W), (H, W, C) or (N, H, W, C)", array.ndim()));
  }
  Image image{.data = const_cast<void*>(array.data()),  // NOLINT(*-const-cast): only outputs are written.
              .shape = {.channels = 1, .element = *element},
              .order = is_bgr ? Order::bgr : Order::rgb,
              .on_device = array.device_type() == nb::device::cuda::value ||
                           array.device_type() == nb::device::cuda_managed::value};
  std::size_t axis = 0;
  const auto take_axis = [&](int& length, std::ptrdiff_t& stride) {
    length = static_cast<int>(std::min<std::size_t>(array.shape(axis), INT_MAX));
    stride = array.stride(axis++) * bytes_of(*element);
  };
  if (array.ndim() == 4) take_axis(image.shape.count, image.strides.picture);
  if (array.ndim() > 2 && channels_first) take_axis(image.shape.channels, image.strides.channel);
  take_axis(image.shape.height, image.strides.row);
  take_axis(image.shape.width, image.strides.column);
  if (array.ndim() > 2 && !channels_first) take_axis(image.shape.channels, image.strides.channel);
  return {array, image};
}

struct DeviceMemory {
  int device = 0;
  std::shared_ptr<std::byte> memory;
};

/// The two have the same strides, and only one is on that device.
void copy_view(const View& from, const View& to, int device) {
  const std::span source = span_of(from.image);
  gpu(device).copy_bytes(span_of(to.image).data(), source.data(), source.size());
}

}  // namespace

void bind_arrays(nb::module_& module) {
  nb::enum_<Element>(module, "Element")
      .value("uint8", Element::uint8)
      .value("uint16", Element::uint16)
      .value("float16", Element::float16)
      .value("float32", Element::float32);

  nb::class_<ImageShape>(module, "Shape")
      .def_ro("count", &ImageShape::count)
      .def_ro("height", &ImageShape::height)
      .def_ro("width", &ImageShape::width)
      .def_ro("channels", &ImageShape::channels)
      .def_ro("element", &ImageShape::element);

  nb::class_<View>(module, "View")
      .def_prop_ro("shape", [](const View& view) { return view.image.shape; })
      .def_prop_ro("ndim", [](const View& view) { return view.array.ndim(); });
  module.def("view_of", view_of);
  module.def("copy_view", copy_view, WithoutGil());
  module.def("wait_until_idle", [](int device) { gpu(device).wait_until_idle(); }, WithoutGil());

  nb::class_<DeviceMemory>(module, "DeviceMemory")
      .def("__init__",
           [](DeviceMemory* self, int device, std::size_t bytes) {
             const Unlocked unlocked;
             new (self) DeviceMemory{device, allocate_result(device, bytes)};
           })
      .def_prop_ro(
          "address",
          [](const DeviceMemory& self) { return reinterpret_cast<std::uintptr_t>(self.memory.get()); })
      .def("as_array", [](const DeviceMemory& self, const std::vector<std::size_t>& shape, Element element) {
        return nb::ndarray<nb::array_api>(self.memory.get(), shape.size(), shape.data(), nb::find(self),
                                          nullptr, dtype_of(element), nb::device::cuda::value, self.device);
      });
}

}  // namespace reelay::python
