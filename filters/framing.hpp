#pragma once

#include "filters/pass_list.hpp"

namespace reelay {

/// The picture turned and mirrored. Luma is moved exactly; chroma is interpolated if it has to return to its
/// layout and siting.
Picture turned(PassList& passes, const Picture& input, Orientation turn);

/// The picture in exactly the format that an output asked for, though still planar. See `OutputRequest`.
Picture conformed(PassList& passes, const Picture& input, const FrameFormat& target);

}  // namespace reelay
