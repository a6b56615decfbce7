#pragma once

#include "pipeline/media/mux/muxer.hpp"

namespace reelay {

/// Copies the packets of a finished recording into an ordinary MP4 or MOV, in which every player can seek,
/// and which takes its place. If that fails, as without room for a copy, the fragments stay and `notify` says
/// so.
void join_fragments(Muxer& fragmented, OutputFile& file, const Notify& notify);

}  // namespace reelay
