#pragma once

#include <sys/types.h>

#include <array>
#include <string>
#include <vector>

namespace reelay {

/// A child process, which is killed if it outlives this.
class ChildProcess {
 public:
  /// Looks the command up in PATH; no shell is involved. `streams` are the descriptors for its standard
  /// input, output and error, and a negative one is /dev/null. Throws a runtime error.
  ChildProcess(const std::vector<std::string>& command, std::array<int, 3> streams);
  ~ChildProcess() { kill(); }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // These return its status as `waitpid` gives it.
  int wait();
  /// A process that had already ended keeps its own status.
  int kill();

 private:
  pid_t id_ = 0;  ///< 0 once it has been reaped.
  int status_ = 0;
};

/// "ended with status 1", or "was killed by signal 11 (Segmentation fault)".
std::string describe_end(int wait_status);

struct CommandResult {
  bool succeeded = false;
  std::string output;
  std::string errors;
};

CommandResult run_command(const std::vector<std::string>& command);

}  // namespace reelay
