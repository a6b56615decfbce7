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

/// Waits until NVDEC has filled the picture, and gives it the format of its layout. FFmpeg crops a picture on
/// the GPU only at the right and the bottom, but moves the addresses of such a one.
void expose_surface(AVFrame& picture);
/// Copies such a picture into the back end's device memory, since a decoder has only a few surfaces.
/// The copy is complete on return.
Frame take_from_nvdec(const AVFrame& picture, const FrameFormat& format, Backend& backend);

}  // namespace reelay
