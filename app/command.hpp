#pragma once

#include <memory>
#include <string_view>

#include "app/options.hpp"

namespace reelay {

/// One of the program's commands. To add one, give it a file, a factory below and a row in main.cpp's table.
class Command {
 public:
  virtual ~Command() = default;

  /// Binds the options to members.
  virtual void declare(OptionList& options) = 0;
  /// The lines that end its help.
  virtual std::string_view examples() const = 0;
  /// Returns the exit status. An `Error` that it throws becomes one line and the status of its fault.
  virtual int run() = 0;
};

std::unique_ptr<Command> make_bench_command();
std::unique_ptr<Command> make_batch_command();
std::unique_ptr<Command> make_batch_worker_command();
std::unique_ptr<Command> make_convert_command();
std::unique_ptr<Command> make_devices_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_filters_command();
std::unique_ptr<Command> make_models_command();
std::unique_ptr<Command> make_play_command();
/// `play` where no command is named, which without an input goes on as the window was left.
std::unique_ptr<Command> make_plain_command();

}  // namespace reelay
