#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor blur_filter();

}  // namespace reelay
