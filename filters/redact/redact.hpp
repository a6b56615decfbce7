#pragma once

#include "filters/filter.hpp"

namespace reelay {

FilterDescriptor redact_filter();

}  // namespace reelay
