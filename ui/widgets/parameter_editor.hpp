#pragma once

#include <optional>

#include "filters/core/chain/filter.hpp"
#include "ui/model/view_geometry.hpp"

namespace reelay::ui {

struct ParameterEdit {
  std::optional<Value> value;
  bool browses = false;  ///< The user wants a file dialog,
  bool picks = false;    ///< or to pick the colour in the picture.
};

float parameter_row_height();

/// The row for one parameter of a step: the one place that knows which control a kind of parameter gets.
/// Throws a usage error for typed text that is not a valid value.
ParameterEdit edit_parameter(const Box& box, const Step& step, std::size_t index, bool is_picking);

}  // namespace reelay::ui
