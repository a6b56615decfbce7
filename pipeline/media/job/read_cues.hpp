#pragma once

#include <stop_token>

#include "filters/core/picture/cues.hpp"
#include "filters/subtitles/subtitles.hpp"
#include "pipeline/media/request/names.hpp"

namespace reelay {

/// Reads a subtitle file, or all of a track of `input`. Throws an error that names the cause.
Cues read_cues(const CueRequest& request, const InputName& input, const std::stop_token& stop);

}  // namespace reelay
