#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor lut_filter();

}  // namespace reelay
