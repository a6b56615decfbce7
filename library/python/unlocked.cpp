#include "library/python/unlocked.hpp"

#include <unistd.h>

#include <atomic>
#include <thread>

#include "base/clock.hpp"

namespace reelay::python {
namespace {

std::atomic<int> calls_under_way = 0;
std::atomic<bool> has_ended = false;

}  // namespace

Unlocked::Unlocked() {
  ++calls_under_way;
  thread_ = PyEval_SaveThread();
}

Unlocked::~Unlocked() {
  --calls_under_way;
  try {
    PyEval_RestoreThread(thread_);
  } catch (...) {
    // Before 3.14, an interpreter that is ending unwinds the thread, which no destructor survives.
    while (true) pause();
  }
}

bool keep_waiting() {
  // Only the main thread runs the handlers.
  if (gettid() != getpid()) return !has_ended;
  const nanobind::gil_scoped_acquire locked;
  if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
  return true;
}

void end_calls() {
  has_ended = true;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(2);
  while (calls_under_way > 0 && Clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace reelay::python
