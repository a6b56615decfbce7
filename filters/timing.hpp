#pragma once

#include <cmath>
#include <vector>

#include "filters/core/chain/filter.hpp"
#include "filters/core/picture/time_span.hpp"

namespace reelay {

inline constexpr double latest_second = 1'000'000;

/// Adds `start` and `end` to a filter's table.
void add_span_parameters(std::vector<Parameter>& parameters);

/// From the step's `start` to its `end`; either is infinite where it was left out. Throws a usage error if
/// the span is empty.
TimeSpan span_of(const Step& step);

inline constexpr TimeSpan all_the_time{-INFINITY, INFINITY};

}  // namespace reelay
