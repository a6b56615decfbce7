#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor tonemap_filter();

}  // namespace reelay
