#pragma once

#include <pthread.h>

namespace reelay {

/// For debuggers and profilers. At most 15 characters.
inline void name_this_thread(const char* name) { pthread_setname_np(pthread_self(), name); }

}  // namespace reelay
