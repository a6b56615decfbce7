#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <new>

#include "app/arguments.hpp"
#include "app/json.hpp"
#include "app/signals.hpp"
#include "base/text.hpp"
#include "pipeline/media/job/convert_job.hpp"

namespace reelay {
namespace {

using Arguments = std::vector<std::string>;

struct CommandRow {
  std::string_view name;
  std::string_view summary;  ///< Empty for a command that is not for people.
  std::unique_ptr<Command> (*make)();
};

#if !REELAY_HAS_UI
std::unique_ptr<Command> refuse_to_play() {
  throw Error(Fault::usage, "this build has no window to play in; use 'reelay convert INPUT -o OUTPUT'");
}

constexpr auto make_plain_window = refuse_to_play;
#else
constexpr auto make_plain_window = make_plain_command;
#endif

constexpr auto command_table = std::to_array<CommandRow>({
    {"convert", "Filter a video into a file or a pipe", make_convert_command},
#if REELAY_HAS_UI
    {"play", "Watch a file or camera in a window, and edit its filters live", make_play_command},
#else
    {"play", "Not in this build, which has no window", refuse_to_play},
#endif
    {"bench", "Measure whether graphs, fusion and lanes help on this machine", make_bench_command},
    {"batch", "Convert whole folders, resumably, here or on a Slurm cluster", make_batch_command},
    {"batch-worker", "", make_batch_worker_command},
    {"explain", "Show what a conversion would do: formats, passes, assumptions", make_explain_command},
    {"filters", "List the filters, their parameters and the presets", make_filters_command},
    {"devices", "List the processors and cameras that can be used here", make_devices_command},
    {"models", "List or download the networks that find people and faces", make_models_command},
});

const CommandRow* command_called(std::string_view name) {
  const auto* row = std::ranges::find(command_table, name, &CommandRow::name);
  return row == command_table.end() ? nullptr : row;
}

std::string program_help() {
  std::string commands;
  for (const CommandRow& row : command_table) {
    if (!row.summary.empty()) commands += fmt::format("  {:9} {}\n", row.name, row.summary);
  }
  return fmt::format(R"(Reelay filters video in real time, on an NVIDIA GPU or on the CPU.
Usage: reelay COMMAND [OPTIONS]
       reelay FILE                the same as 'reelay play FILE'
       reelay                     the window, as it was left
       reelay --version

Commands:
{}
Examples:
  reelay convert holiday.mp4 -o small.mp4 -f resize=x720,sharpen=0.5
  reelay convert interview.mov -o proxy.mp4 --preset proxy
  reelay batch footage/ -o proxies/ --preset proxy
  reelay convert --help

Exit status: 0 done; 1 failed while running; 2 wrong usage; 3 unusable input;
4 output written from a damaged input; 128+N on signal N.)",
                     commands);
}

std::string program_version() {
  const std::optional<std::string> cuda = cuda_runtime_version();
  return fmt::format("reelay {} ({}, FFmpeg {})", REELAY_VERSION, cuda ? "CUDA " + *cuda : "no CUDA",
                     ffmpeg_version());
}

/// Arguments that start with no command are `play`'s, unless they look like a slip.
void refuse_mistyped_command(const Arguments& arguments) {
  const std::string& first = arguments.front();
  if (!InputName(first).is(InputName::Kind::file) || names_a_file(first)) return;
  std::vector<std::string_view> names{"--help", "--version"};
  if (first.starts_with('-')) {
    const auto late = std::ranges::find_if(arguments, command_called);
    if (late != arguments.end() && !names_a_file(*late)) {
      throw Error(Fault::usage, fmt::format("options go after the command: reelay {} {} ...", *late, first));
    }
    if (!nearest_name(first, names)) return;
    throw Error(Fault::usage, fmt::format("unknown option {}; {}", excerpt(first), suggestion(first, names)));
  }
  if (first.find_first_of("./:") != std::string::npos) return;
  if (!nearest_name(first, names)) names.clear();
  for (const CommandRow& row : command_table) {
    if (!row.summary.empty()) names.push_back(row.name);
  }
  throw Error(Fault::usage,
              fmt::format("no command or file is called {}; {}", excerpt(first), suggestion(first, names)));
}

int run_arguments(Arguments arguments) {
  if (arguments.size() > 1 && arguments.front() == "help") arguments = {arguments[1], "--help"};
  const std::string first = arguments.empty() ? "" : arguments.front();
  const bool asks_version = first == "--version" || first == "-V";
  if (asks_version || first == "--help" || first == "-h" || first == "help") {
    print_result(asks_version ? program_version() : program_help());
    return 0;
  }
  const CommandRow* row = command_called(first);
  const bool is_plain = row == nullptr;
  if (!is_plain) {
    arguments.erase(arguments.begin());
  } else {
    if (!arguments.empty()) refuse_mistyped_command(arguments);
    row = command_called("play");
  }
  const std::unique_ptr<Command> command = is_plain ? make_plain_window() : row->make();
  return parse_arguments(*command, row->name, row->summary, std::move(arguments)) ? command->run() : 0;
}

int report_failure(const Arguments& arguments, Fault fault, const std::string& cause) {
  // Whatever fails after a signal fails because of it.
  const int signal = caught_signal();
  const int status = signal != 0 ? signal_status(signal) : static_cast<int>(fault);
  const std::string message = signal != 0 ? fmt::format("stopped by signal {}", signal) : cause;
  show_status("");
  print_message(message);
  try {
    if (std::ranges::count(arguments, "--json") > 0) print_json({{"status", status}, {"error", message}});
  } catch (const std::exception&) {
    return status;  // Standard output is gone, and the first failure is the one to report.
  }
  return status;
}

}  // namespace
}  // namespace reelay

int main(int argc, char** argv) {
  using reelay::Fault;
  reelay::prepare_console();
  const reelay::Arguments arguments(argv + std::min(argc, 1), argv + argc);
  try {
    return reelay::run_arguments(arguments);
  } catch (const reelay::Error& error) {
    return reelay::report_failure(arguments, error.fault(), error.what());
  } catch (const std::bad_alloc&) {
    return reelay::report_failure(arguments, Fault::runtime, "out of memory");
  } catch (const std::exception& error) {
    return reelay::report_failure(arguments, Fault::runtime, error.what());
  }
}
