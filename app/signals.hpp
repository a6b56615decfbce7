#pragma once

#include <stop_token>

namespace reelay {

/// From the first call on, SIGINT, SIGTERM and SIGHUP ask this token to stop, and no longer end the program.
/// A second signal ends it at once. Stop callbacks run on an ordinary thread, so they may take locks.
std::stop_token stop_on_signal();

/// The signal that asked for the stop, or 0.
int caught_signal();

/// The exit status for a signal, as shells give it.
constexpr int signal_status(int signal) { return 128 + signal; }

}  // namespace reelay
