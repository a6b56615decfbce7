#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor background_filter();

}  // namespace reelay
