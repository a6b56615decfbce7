#pragma once

#include <map>
#include <stop_token>

#include "pipeline/media/read/demuxer.hpp"
#include "pipeline/media/tracks/side_content.hpp"

namespace reelay {

/// The indexes of tracks that no header announces, by the ids that the container gives their streams.
using LateTracks = std::map<int, int>;

/// True for a file of a format whose tracks may begin or change at any point.
bool can_be_scouted(const ContainerInput& container);

/// An output's header comes first, so this reads ahead: it adds the tracks that begin late to `content`, and
/// notes how each sound begins and changes. A large file is only sampled. `scout` is a second demuxer, just
/// opened, and `origin` the container's time at which the frames' clock is 0.
LateTracks scout_broadcast(Demuxer& scout, double origin, bool adds_sound, SideContent& content,
                           const std::stop_token& stop);

}  // namespace reelay
