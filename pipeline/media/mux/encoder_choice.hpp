#pragma once

#include <string>

#include "filters/core/picture/frame_format.hpp"
#include "pipeline/media/mux/container_kind.hpp"

namespace reelay {

/// The encoder that the user named, or else the container's usual one for such a picture.
/// Throws a usage error if there is none, or the container cannot hold it.
const AVCodec& choose_video_encoder(const ContainerKind& container, const EncoderOptions& options,
                                    const FrameFormat& picture);
/// The same for `--audio-codec`; null if that names no encoder but "copy", "none" or nothing.
const AVCodec* named_sound_encoder(const ContainerKind& container, const EncoderOptions& options);
/// The best software encoder for a codec, or null.
const AVCodec* usual_encoder(AVCodecID codec);

bool is_nvenc(const AVCodec& encoder);
/// The value of one of the user's encoder options, or empty.
std::string option_value(const EncoderOptions& options, std::string_view key);

}  // namespace reelay
