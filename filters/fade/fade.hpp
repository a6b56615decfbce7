#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor fade_filter();

}  // namespace reelay
