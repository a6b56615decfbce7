#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor faces_filter();

}  // namespace reelay
