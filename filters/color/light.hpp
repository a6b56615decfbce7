#pragma once

#include "filters/core/passes/pass_list.hpp"

namespace reelay {

/// Both run from 0 to 1 over what the curve can hold.
double light_of(Transfer transfer, double signal);
double signal_of(Transfer transfer, double light);
/// SDR's white on that scale. Not for HLG, whose light is the scene's.
double white_of(Transfer transfer);

/// P3 or BT.2020.
bool has_wide_gamut(const ColorTags& color);
/// Whether the same code values would visibly be other colours. False if `to` names no primaries.
bool differs_in_light(const ColorTags& from, const ColorTags& to);
/// The tags that SDR needs where a viewer ignores them. HDR's stay, since it takes a tone map first.
ColorTags for_srgb_screen(ColorTags color);

/// The codes of an opaque SDR colour in BT.709's primaries, given from 0 to 255. They are those that `relit`
/// gives a picture of that colour, so a text matches a logo.
std::array<float, 4> codes_of(const FrameFormat& format, const std::array<int, 3>& rgb);

/// As `converted`, and also into the target's primaries and transfer curve, in linear light. SDR's white is
/// 203 nits in HDR, and HDR must have been tone-mapped for an SDR target. SDR's usual curves count as one,
/// since screens show them alike.
Picture relit(PassList& passes, const Picture& input, const FrameFormat& target);

}  // namespace reelay
