#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor color_filter();

}  // namespace reelay
