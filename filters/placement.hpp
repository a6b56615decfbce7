#pragma once

#include <string_view>
#include <vector>

#include "filters/core/chain/filter.hpp"

namespace reelay {

/// Adds `at`, `x` and `y` to a filter's table.
void add_placement_parameters(std::vector<Parameter>& parameters, std::string_view initial_anchor);

/// A place in a picture, as `at`, `x` and `y` give it.
struct Anchor {
  Point side;  ///< 0 to 2, from the left and from the top.
  Point inward;

  /// Where something of that size goes. It may lie partly or wholly outside.
  Box place(Size size, Size picture) const;
  bool operator==(const Anchor&) const = default;
};

Anchor anchor_of(const Step& step);

}  // namespace reelay
