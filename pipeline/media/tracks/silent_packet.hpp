#pragma once

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// A packet of silence that can stand between a track's own, such as `neighbour`. Its duration is in samples.
/// Null for a codec whose packets cannot be mixed with another encoder's.
AvPacket silent_packet(const AVCodecParameters& track, const AVPacket& neighbour);

}  // namespace reelay
