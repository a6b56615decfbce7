#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor denoise_filter();

}  // namespace reelay
