#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor crop_filter();

}  // namespace reelay
