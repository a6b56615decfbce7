#pragma once

#include <nanobind/nanobind.h>

namespace reelay::python {

/// Releases the GIL for as long as it lives. Unlike nanobind's, it lets the interpreter end while a daemon
/// thread is in the library.
class Unlocked {
 public:
  Unlocked();
  ~Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;

 private:
  PyThreadState* thread_;
};

using WithoutGil = nanobind::call_guard<Unlocked>;

/// A `KeepWaiting`. It throws what a signal's handler does, and gives false once the interpreter has ended.
bool keep_waiting();

/// For `Py_AtExit`: lets daemon threads leave the library before its globals are destroyed.
void end_calls();

}  // namespace reelay::python
