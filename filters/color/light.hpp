#pragma once

#include "filters/core/passes/pass_list.hpp"

namespace reelay {

/// As `converted`, and also into the target's primaries and transfer curve, in linear light. SDR's white is
/// 203 nits in HDR, and HDR must have been tone-mapped for an SDR target. SDR's usual curves count as one,
/// since screens show them alike.
Picture relit(PassList& passes, const Picture& input, const FrameFormat& target);

}  // namespace reelay
