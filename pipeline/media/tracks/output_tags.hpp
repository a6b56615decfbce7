#pragma once

#include "pipeline/media/mux/muxer.hpp"
#include "pipeline/media/tracks/side_content.hpp"
#include "pipeline/media/tracks/tag_sieve.hpp"

namespace reelay {

/// Gives the file and its video the input's tags that pass the sieve, and names those that the container has
/// no place for. After the timecode has been added, and before the header.
void add_input_tags(const SideContent& content, Muxer& muxer, AVStream& video, TagSieve& sieve,
                    const Notify& notify);

/// "the tags make, model", or empty if there are none.
std::string tags_text(const Tags& tags);

}  // namespace reelay
