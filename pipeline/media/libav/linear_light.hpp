#pragma once

#include "filters/core/picture/frame_view.hpp"
#include "pipeline/media/libav/libav.hpp"

// OpenEXR holds linear light as floats, multiplied by alpha, with SDR's white at 1. The filters take planes
// of 16-bit code values and straight alpha.
namespace reelay {

bool has_float_samples(const AVFrame& picture);

/// Into sRGB's curve, which is how such pictures are viewed. Light beyond white is clipped.
void unpack_linear_light(const AVFrame& from, const PixelFormat& pixels, const FrameView& to);

/// From sRGB's curve, or from PQ if the format is HDR. `to` has planes of 32-bit floats.
void pack_linear_light(const FrameFormat& format, const FrameView& from, AVFrame& to);

}  // namespace reelay
