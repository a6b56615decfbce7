#pragma once

// Also installed as <reelay/error.hpp>, so it is part of the public library and must stay valid C++17.

#include <functional>
#include <stdexcept>
#include <string>

namespace reelay {

/// Whose problem a failure is. The values are the program's exit statuses.
enum class Fault {
  runtime = 1,  ///< Disk, GPU or network: a retry may help.
  usage = 2,
  input = 3,
};

/// The exit status of a conversion that wrote all that it could read of a damaged input.
inline constexpr int damaged_input_status = 4;

/// Every failure that Reelay foresees. The message is one line that names the cause.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

/// Takes one line that the user should know but that stops nothing. Called from any thread.
using Notify = std::function<void(const std::string&)>;

}  // namespace reelay
