#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor deinterlace_filter();

}  // namespace reelay
