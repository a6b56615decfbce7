#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor crop_filter();

}  // namespace reelay
