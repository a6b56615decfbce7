#include "app/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

namespace reelay {
namespace {

/// `timeout` and `sudo` can deliver one request twice, and that is no second signal.
constexpr std::chrono::milliseconds echo_time{100};

// A signal handler can reach nothing but globals.
std::atomic<int> first_signal;
std::atomic<std::chrono::steady_clock::time_point> first_signal_time;
sem_t signal_arrived;

void note_signal(int signal) {
  const auto now = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point first{};
  if (first_signal_time.compare_exchange_strong(first, now)) {
    first_signal = signal;
    sem_post(&signal_arrived);
  } else if (now - first > echo_time) {
    _exit(signal_status(signal));
  }
}

/// Turns the handler's semaphore into a stop request.
class SignalWatcher {
 public:
  SignalWatcher() {
    sem_init(&signal_arrived, 0, 0);
    thread_ = std::jthread([this] {
      while (sem_wait(&signal_arrived) != 0) continue;
      if (first_signal != 0) stop_.request_stop();
    });
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
      action.sa_handler = note_signal;
      action.sa_flags = SA_RESTART;
      sigaction(signal, &action, nullptr);
    }
  }
  ~SignalWatcher() { sem_post(&signal_arrived); }
  SignalWatcher(const SignalWatcher&) = delete;
  SignalWatcher& operator=(const SignalWatcher&) = delete;

  std::stop_token token() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::jthread thread_;
};

}  // namespace

std::stop_token stop_on_signal() {
  static const SignalWatcher watcher;
  return watcher.token();
}

int caught_signal() { return first_signal; }

}  // namespace reelay
