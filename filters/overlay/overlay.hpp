#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor overlay_filter();

}  // namespace reelay
