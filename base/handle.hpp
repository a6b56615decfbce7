#pragma once

#include <memory>
#include <type_traits>

namespace reelay {

template <auto destroy>
struct Destroyer {
  void operator()(auto* handle) const { destroy(handle); }
};

/// Owns what a C library has made.
template <class Pointer, auto destroy>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroyer<destroy>>;

}  // namespace reelay
