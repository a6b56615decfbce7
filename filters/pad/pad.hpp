#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor pad_filter();

}  // namespace reelay
