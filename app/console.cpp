#include "app/console.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"

namespace reelay {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

struct Console {
  std::mutex mutex;
  std::string status;
  std::FILE* results = stdout;
};

Console& the_console() {
  static Console console;
  return console;
}

bool put_text(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

/// Returns 0, or the `errno` of the failure.
int put_above_status(const Console& console, std::FILE* stream, std::string_view lines) {
  if (!console.status.empty()) put_text(stderr, erase_line);
  const int failure = put_text(stream, lines) ? 0 : errno;
  put_text(stderr, console.status);
  return failure;
}

void put_results(std::string_view lines) {
  Console& console = the_console();
  const std::scoped_lock lock(console.mutex);
  if (const int failure = put_above_status(console, console.results, lines)) {
    throw Error(Fault::runtime, "cannot write the results: " + std::generic_category().message(failure));
  }
}

}  // namespace

void prepare_console() {
  for (const int failed_write : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(failed_write, SIG_IGN));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // `open` takes the lowest free number. Read-only, so that writing to the stream still fails.
    if (fcntl(stream, F_GETFD) == -1) open("/dev/null", O_RDONLY);
  }
}

void print_message(const std::string& line) { print_verbatim_message("reelay: " + printable(line)); }

void print_verbatim_message(const std::string& line) {
  Console& console = the_console();
  const std::scoped_lock lock(console.mutex);
  put_above_status(console, stderr, line + '\n');
}

void print_result(std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines += printable(line) + '\n';
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  put_results(lines);
}

void print_verbatim(std::string_view line) { put_results(std::string(line) + '\n'); }

void keep_results_out_of(const OutputName& output) {
  struct stat named{};
  struct stat standard{};
  const bool same_file = stat(output.text().c_str(), &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
                         named.st_dev == standard.st_dev && named.st_ino == standard.st_ino;
  if (!output.is(OutputName::Kind::standard_output) && (!same_file || S_ISCHR(named.st_mode))) return;
  Console& console = the_console();
  const std::scoped_lock lock(console.mutex);
  console.results = stderr;
}

int status_width() {
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return 0;
  const char* terminal = std::getenv("TERM");
  if (terminal != nullptr && std::string_view(terminal) == "dumb") return 0;
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  if (foreground > 0 && foreground != getpgrp()) return 0;
  // The last column stays free, since writing there wraps the line on some terminals.
  return (window.ws_col > 0 ? window.ws_col : 80) - 1;
}

void show_status(std::string_view line) {
  const std::string status = printable(line).substr(0, status_width());
  Console& console = the_console();
  const std::scoped_lock lock(console.mutex);
  if (status == console.status) return;
  console.status = status;
  put_text(stderr, std::string(erase_line) + status);
}

}  // namespace reelay
