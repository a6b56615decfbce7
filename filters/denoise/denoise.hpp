#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor denoise_filter();

}  // namespace reelay
