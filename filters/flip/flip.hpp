#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor flip_filter();

}  // namespace reelay
