#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor sharpen_filter();

}  // namespace reelay
