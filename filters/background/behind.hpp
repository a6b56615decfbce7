#pragma once

#include <functional>
#include <string_view>

#include "filters/core/chain/filter.hpp"
#include "filters/core/passes/pass_list.hpp"

namespace reelay {

/// The parameter `behind`: `blur`, `none`, a colour or a picture.
Parameter behind_parameter(std::string_view initial);

/// The colour components of the picture that the step's `behind` names. None for a colour or a word, nor for
/// a live picture until its first frame.
std::vector<PlaneRef> picture_behind(PassList& passes, const Step& step, const FrameFormat& frame);
/// Of its colour, or else of black.
std::array<float, 4> codes_behind(const Step& step, const FrameFormat& frame);

/// The picture where `matte`, an alpha plane of its size and depth, keeps it, and elsewhere what the step's
/// `behind` names. `blurred` makes the colour components for `blur`.
Picture with_behind(PassList& passes, const Step& step, const Picture& input, const PlaneRef& matte,
                    const std::function<std::vector<PlaneRef>()>& blurred);

}  // namespace reelay
