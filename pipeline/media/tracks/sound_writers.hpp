#pragma once

#include <memory>
#include <vector>

#include "pipeline/media/tracks/track_writer.hpp"

namespace reelay {

/// Throws a usage error if the options about sound contradict each other or the container.
void check_sound_options(const ContainerKind& container, const EncoderOptions& options);

/// The track that is the right channel to this left one, or null. Editors' formats keep them apart.
const SideTrack* right_of_mono_pair(const SideContent& content, const SideTrack& left);

/// Decides whether a sound track is copied, converted, joined with `right` or split into pairs, and adds the
/// streams for that. No writer means that it is dropped. `right` may be null.
std::vector<std::unique_ptr<TrackWriter>> sound_writers(const TrackJob& job, const SideTrack* right,
                                                        const EncoderOptions& options, const Notify& notify);

}  // namespace reelay
