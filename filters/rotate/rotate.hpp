#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor rotate_filter();

}  // namespace reelay
