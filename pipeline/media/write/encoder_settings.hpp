#pragma once

#include "pipeline/media/libav/frame_notes.hpp"
#include "pipeline/media/write/writer.hpp"

namespace reelay {

/// An encoder, not yet open, with quality, speed and threads said in its own terms and then the user's
/// options. `notes` may hold HDR mastering data. Throws a usage error for whatever the encoder does not know.
AvCodec configure_encoder(const AVCodec& encoder, const EncoderOptions& options, AVPixelFormat pixel_format,
                          const FrameNotes& notes = {});

}  // namespace reelay
