#pragma once

#include "ui/workspace.hpp"

/// How a run of the window begins, and what it leaves for the next.
namespace reelay::ui {

/// Loads the input and the filters: the command line's, those that were left, or the demo's. What was left
/// and does not work any more gives a message, and anything else throws.
void begin_session(Workspace& space);
/// Writes into the preferences, unless nothing but the demo was shown or a script has run the window.
void keep_session(Workspace& space);

}  // namespace reelay::ui
