#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor flip_filter();

}  // namespace reelay
