#pragma once

#include "filters/core/chain/filter.hpp"

namespace reelay {

FilterDescriptor tonemap_filter();

/// As by that filter with its defaults.
Picture tone_mapped(PassList& passes, const Picture& input);

}  // namespace reelay
