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

/// FFmpeg's handle on the context that the back end uses, with a stream of its own. For one decoder. Null on
/// failure, with the cause in `why_not`.
AvBuffer open_cuda_device(Backend& backend, std::string& why_not);

/// What a decoder on NVDEC needs beyond its own, for the frames that `take_from_nvdec` gives.
inline constexpr int extra_surfaces = 4;

/// Gives the picture the format of its layout. FFmpeg crops a picture on the GPU only at the right and the
/// bottom, but moves the addresses of such a one.
void expose_surface(AVFrame& picture);
/// Such a picture as a frame, with no wait and no copy. Only while too many are held, as by filters that look
/// far ahead, is it copied into the back end's memory.
Frame take_from_nvdec(AvFrame picture, const FrameFormat& format, Backend& backend);

}  // namespace reelay
