#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor rotate_filter();

}  // namespace reelay
