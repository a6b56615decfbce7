#pragma once

#include "pipeline/media/mux/container_kind.hpp"

// What services and players expect of a stream, wherever the user has not said otherwise.
namespace reelay {

/// Leaves the options of any other container as they are.
EncoderOptions with_stream_defaults(EncoderOptions options, const ContainerKind& container);

/// For an encoder that has its size and rate, and is not yet open: a ceiling on the bit rate, and no key
/// frames but those that are asked for. True if the caller is to ask for them.
bool fit_to_stream(AVCodecContext& codec, const EncoderOptions& options, const ContainerKind& container);

}  // namespace reelay
