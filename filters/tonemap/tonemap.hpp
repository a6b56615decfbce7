#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor tonemap_filter();

}  // namespace reelay
