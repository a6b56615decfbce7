#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor follow_filter();

}  // namespace reelay
