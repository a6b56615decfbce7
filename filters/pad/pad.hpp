#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor pad_filter();

}  // namespace reelay
