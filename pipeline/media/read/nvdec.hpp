#pragma once

#include <string>

#include "pipeline/backend.hpp"
#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// The decoder that can hand this codec to NVDEC, or null.
const AVCodec* find_nvdec_decoder(AVCodecID codec);
/// Whether a job on this video is likely to be faster with NVDEC.
bool nvdec_pays(const AVStream& stream, bool cores_are_busy);
/// Whether NVDEC gives such pictures to the filters with the layout and depth that software would.
bool nvdec_keeps(AVPixelFormat format, Size size);

/// FFmpeg's handle on the context that the back end uses. Null on failure, with the cause in `why_not`.
AvBuffer open_cuda_device(int device, std::string& why_not);

/// The layout of a picture that lies on the GPU.
AVPixelFormat surface_format(const AVFrame& picture);
/// Copies the picture into the back end's device memory, since a decoder has only a few surfaces.
/// The copy is complete on return.
Frame take_from_nvdec(const AVFrame& picture, const FrameFormat& format, Backend& backend);

}  // namespace reelay
