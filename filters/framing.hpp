#pragma once

#include "filters/core/passes/pass_list.hpp"

namespace reelay {

/// The picture turned and mirrored. Luma is moved exactly; chroma is interpolated if it has to return to its
/// layout and siting.
Picture turned(PassList& passes, const Picture& input, Orientation turn);

/// The picture turned as its orientation says.
Picture upright(PassList& passes, Picture stored);

/// The part of the picture in `box`, which lies within it. Chroma is interpolated only if the box's corner is
/// odd.
Picture cropped(PassList& passes, const Picture& input, const Box& box);

/// `top` laid over `ground`, whose pixel format it has, with its corner at `at`. That is even where chroma is
/// subsampled.
Picture pasted(PassList& passes, std::string_view label, const Picture& top, const Picture& ground, Point at);

/// The picture in the middle of a canvas that is no smaller, with one code for each component around it.
Picture centred(PassList& passes, const Picture& input, Size canvas,
                const std::array<float, max_planes>& fill);
/// Where `centred` puts it: on even pixels, so that chroma keeps its siting.
Point centred_corner(Size picture, Size canvas);

/// The picture on a canvas that is no smaller, with black around it that is also transparent.
Picture on_clear_canvas(PassList& passes, const Picture& input, Size canvas, Point corner);

/// The picture at the target's size, with bars if it has another shape. See `OutputRequest`.
Picture fitted(PassList& passes, const Picture& input, const FrameFormat& target);

/// The picture in exactly the format that an output asked for, though still planar. See `OutputRequest`.
Picture conformed(PassList& passes, const Picture& input, const FrameFormat& target);

}  // namespace reelay
