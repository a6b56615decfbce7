#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "reelay/images.hpp"

namespace reelay::python {

/// An array's memory as an image, for as long as this lives.
struct View {
  nanobind::ndarray<nanobind::ro> array;
  Image image;
};

/// `Element`, `View` and `DeviceMemory`.
void bind_arrays(nanobind::module_& module);

}  // namespace reelay::python
