#pragma once

#include <filesystem>

namespace reelay {

/// False for a file that is plainly not a video: a document, a photo, sound, a camera's side file, an
/// unfinished download. The extension decides; where it is unknown, the first bytes do.
bool may_be_video(const std::filesystem::path& file);

}  // namespace reelay
