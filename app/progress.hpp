#pragma once

#include <optional>
#include <string>

#include "pipeline/frame.hpp"

namespace reelay {

/// "0:07" or "1:02:03".
std::string clock_text(double seconds);

/// Puts a bar, `counts` and the time left on the status line; with no `fraction`, the time so far.
void show_progress(const std::string& counts, std::optional<double> fraction, Clock::duration elapsed);

}  // namespace reelay
