#include "batch/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "batch/files.hpp"

namespace reelay {

ChildProcess::ChildProcess(const std::vector<std::string>& command, std::array<int, 3> streams) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    if (streams.at(stream) < 0) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
    }
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw_file_error("run", command[0]);
}

int ChildProcess::wait() {
  while (id_ != 0 && ::waitpid(id_, &status_, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
  return status_;
}

int ChildProcess::kill() {
  if (id_ != 0) ::kill(id_, SIGKILL);
  return wait();
}

std::string describe_end(int wait_status) {
  if (WIFEXITED(wait_status)) return fmt::format("ended with status {}", WEXITSTATUS(wait_status));
  const char* name = sigdescr_np(WTERMSIG(wait_status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(wait_status),
                     name != nullptr ? name : "unknown");
}

CommandResult run_command(const std::vector<std::string>& command) {
  // Files in memory never fill up, as a pipe that is not being read would.
  const Descriptor output(memfd_create("output", MFD_CLOEXEC));
  const Descriptor errors(memfd_create("errors", MFD_CLOEXEC));
  if (!output || !errors) throw_file_error("run", command[0]);
  const int status = ChildProcess(command, {-1, output.get(), errors.get()}).wait();
  const auto text_in = [](const Descriptor& file) {
    return std::string(
        trimmed(read_small_file(fmt::format("/proc/self/fd/{}", file.get()), std::size_t{1} << 24)));
  };
  return {status == 0, text_in(output), text_in(errors)};
}

}  // namespace reelay
