#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor text_filter();

}  // namespace reelay
