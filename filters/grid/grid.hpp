#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor grid_filter();

}  // namespace reelay
