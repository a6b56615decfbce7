#pragma once

#include <optional>

#include "filters/core/chain/filter.hpp"
#include "ui/model/view_geometry.hpp"

namespace reelay::ui {

float parameter_row_height();

/// The row for one parameter of a step: the one place that knows which control a kind of parameter gets.
/// Returns the new value. Throws a usage error for typed text that is not a valid one.
std::optional<Value> edit_parameter(const Box& box, const Step& step, std::size_t index);

}  // namespace reelay::ui
