#pragma once

#include <span>
#include <string>
#include <string_view>

#include "pipeline/media/job/convert_job.hpp"

namespace reelay::ui {

/// One word for a POSIX shell, whatever the text holds.
std::string shell_word(std::string_view text);

/// The `reelay convert` command that does the job.
std::string convert_line(const ConvertJob& job);
/// A line for each.
std::string convert_lines(std::span<const ConvertJob> jobs);

}  // namespace reelay::ui
