#pragma once

#include "pipeline/media/tracks/track_writer.hpp"

namespace reelay {

/// Copies sound. Where a broadcast's changes in a way that the output's header cannot follow, the rest is
/// converted to what that header says. Adds a stream to the muxer.
std::unique_ptr<TrackWriter> copy_sound(const TrackJob& job, const Notify& notify);

}  // namespace reelay
