#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor key_filter();

}  // namespace reelay
