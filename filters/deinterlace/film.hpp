#pragma once

#include "filters/core/passes/pass_list.hpp"

namespace reelay {

/// The picture with 3:2 pull-down undone. `first_parity` is that of the rows that are shown first.
Picture as_film(PassList& passes, const Picture& input, int first_parity);

}  // namespace reelay
