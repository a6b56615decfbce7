#pragma once

#include <optional>
#include <string>

#include "pipeline/frame.hpp"

namespace reelay {

/// Puts a bar, `counts` and the time left on the status line; with no `fraction`, the time so far.
void show_progress(const std::string& counts, std::optional<double> fraction, Clock::duration elapsed);

}  // namespace reelay
