#pragma once

#include <string_view>
#include <vector>

#include "filters/core/chain/filter.hpp"

namespace reelay {

/// Adds `at`, `x` and `y` to a filter's table.
void add_placement_parameters(std::vector<Parameter>& parameters, std::string_view initial_anchor);

/// Where the step puts something of that size in a picture. It may lie partly or wholly outside.
Box placement_of(const Step& step, Size size, Size picture);

}  // namespace reelay
