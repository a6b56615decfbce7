#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor sharpen_filter();

}  // namespace reelay
