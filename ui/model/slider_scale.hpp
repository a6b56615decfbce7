#pragma once

#include "filters/core/chain/parameter.hpp"

namespace reelay::ui {

/// Where the value lies on its slider, from 0 to 1.
float slider_share(const NumberKind& kind, double value);
/// The value at that place, rounded to digits that a hand can aim for, so that chain text stays short.
double slider_value(const NumberKind& kind, float share);

}  // namespace reelay::ui
