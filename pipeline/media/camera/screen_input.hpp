#pragma once

#include "pipeline/media/camera/live_input.hpp"
#include "pipeline/media/request/names.hpp"

namespace reelay {

/// Opens the X11 screen, or the part that `screen:WxH+X+Y` names. Each read gives what it shows just then.
/// Throws a usage error for a malformed name, and otherwise an input error that names the cause.
LiveInput open_screen(const InputName& input);

}  // namespace reelay
