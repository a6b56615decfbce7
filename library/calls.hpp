#pragma once

#include <exception>
#include <functional>
#include <future>
#include <stop_token>

#include "reelay/files.hpp"

// What surrounds each call into the library: how it fails, and how it is interrupted.
namespace reelay {

/// Carries what a caller's own function has thrown, through the layers and back to the caller.
struct CallersException {
  std::exception_ptr thrown;
};

/// The same function, for code that runs under `guarded`.
template <class Result, class... Arguments>
std::function<Result(Arguments...)> callers_own(std::function<Result(Arguments...)> function) {
  if (!function) return {};
  return [function = std::move(function)](Arguments... arguments) -> Result {
    try {
      return function(arguments...);
    } catch (...) {
      throw CallersException{std::current_exception()};
    }
  };
}

/// With all of its functions as `callers_own`.
template <class AnyOptions>
AnyOptions with_callers_own(AnyOptions options) {
  options.notify = callers_own(std::move(options.notify));
  if constexpr (requires { options.progress; }) options.progress = callers_own(std::move(options.progress));
  if constexpr (requires { options.keep_waiting; })
    options.keep_waiting = callers_own(std::move(options.keep_waiting));
  return options;
}

/// While an exception is being handled: throws it as a caller should get it.
[[noreturn]] void rethrow_for_caller();

/// Gives what `call` does, with every failure of the library's own as an `Error`.
auto guarded(const auto& call) {
  try {
    return call();
  } catch (...) {
    rethrow_for_caller();
  }
}

/// Runs `action`, and drops `part` if that throws, since a lane that has thrown is of no further use.
auto dropping_on_failure(auto& part, const auto& action) {
  try {
    return action();
  } catch (...) {
    part.reset();
    throw;
  }
}

/// Gives what `work` does with a stop token. It runs on a thread of its own if there is a `keep_waiting`,
/// which may then request the stop.
auto stoppable(const KeepWaiting& keep_waiting, const auto& work) {
  std::stop_source stop;
  if (!keep_waiting) return work(stop.get_token());
  auto result = std::async(std::launch::async, work, stop.get_token());
  try {
    while (result.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
      if (!stop.stop_requested() && !keep_waiting()) stop.request_stop();
    }
  } catch (...) {
    stop.request_stop();
    throw;
  }
  return result.get();
}

}  // namespace reelay
