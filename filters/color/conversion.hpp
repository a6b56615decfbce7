#pragma once

#include "filters/color/color_matrix.hpp"
#include "filters/core/passes/pass_list.hpp"

namespace reelay {

/// The picture in the target's pixel format, matrix, range and siting, though still planar. Sizes must be
/// equal. Each component is computed on its own grid. Alpha that the target lacks is flattened onto black,
/// with a note.
Picture converted(PassList& passes, const Picture& input, const FrameFormat& target);

/// The picture's alpha, on the grid of each colour component.
std::vector<PlaneRef> alpha_on_each_grid(PassList& passes, const Picture& input, bool exact);

/// The picture with its colours faded to black by its alpha, which it keeps.
Picture premultiplied(PassList& passes, const Picture& input);

/// The transform as a body takes it.
ColorRows rows_of(const ColorTransform& transform);

/// The picture with `transform` applied to its colour components.
Picture transformed(PassList& passes, std::string_view label, const Picture& input,
                    const ColorTransform& transform);

/// The picture through a body that works on R, G and B, in a format of the same size and chroma layout.
Picture through_rgb(PassList& passes, const Picture& input, const FrameFormat& target, const ColorBody& body);

}  // namespace reelay
