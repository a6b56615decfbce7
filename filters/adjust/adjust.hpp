#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor adjust_filter();

}  // namespace reelay
