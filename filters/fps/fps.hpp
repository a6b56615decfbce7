#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor fps_filter();

}  // namespace reelay
