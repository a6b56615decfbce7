#pragma once

// Packets of Reelay's own that can stand between those of a copied track.

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// An open encoder for such packets. Null for a codec whose packets cannot be mixed with another encoder's.
AvCodec open_splicing_encoder(const AVCodecParameters& track);
/// Gives one of its packets the header that the track's own have, if any.
AvPacket framed_like(const AVCodecParameters& track, const AVCodecContext& encoder, AvPacket packet);

/// A packet of silence, whose duration is in samples. Null if there is no such encoder.
AvPacket silent_packet(const AVCodecParameters& track);

}  // namespace reelay
