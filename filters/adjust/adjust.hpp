#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor adjust_filter();

}  // namespace reelay
