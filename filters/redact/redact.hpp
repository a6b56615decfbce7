#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor redact_filter();

}  // namespace reelay
