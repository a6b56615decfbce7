#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor blur_filter();

}  // namespace reelay
