#pragma once

#include "filters/pass_list.hpp"

namespace reelay {

/// The picture in the target's pixel format, matrix, range and siting, though still planar. Sizes must be
/// equal. Each component is computed on its own grid. Alpha that the target lacks is flattened onto black,
/// with a note.
Picture converted(PassList& passes, const Picture& input, const FrameFormat& target);

}  // namespace reelay
