#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor lut_filter();

}  // namespace reelay
