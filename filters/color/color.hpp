#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor color_filter();

}  // namespace reelay
