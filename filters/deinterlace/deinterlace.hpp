#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor deinterlace_filter();

}  // namespace reelay
