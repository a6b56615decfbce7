// The only file with CLI11, which is slow to compile.

#include "app/arguments.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "app/console.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace reelay {
namespace {

bool looks_like_option(std::string_view argument) { return argument.size() > 1 && argument.front() == '-'; }

/// Leaves it to us to check and convert values, so that all messages read alike.
const CLI::Option* add_to_parser(CLI::App& parser, const Option& option) {
  const std::string help = option.help + (option.required ? " (required)" : "");
  if (option.value_name.empty()) {
    return parser.add_flag(option.names)->description(help)->group(option.heading)->disable_flag_override();
  }
  CLI::Option* added = parser.add_option(option.names)->description(help)->take_all();
  if (looks_like_option(option.names)) return added->option_text(option.value_name)->group(option.heading);
  return added->option_text(" ")->allow_extra_args(option.repeatable);
}

/// CLI11 would take `-clip.mp4` for options and `[a,b]` for a list, so such files get `./` before them.
void protect_file_names(const CLI::App& parser, std::vector<std::string>& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::string& argument = arguments[i];
    const bool dashed = looks_like_option(argument) && argument != "--";
    if (const CLI::Option* option = dashed ? parser.get_option_no_throw(argument) : nullptr) {
      if (option->get_expected_min() > 0 && ++i == arguments.size()) {
        throw Error(Fault::usage, fmt::format("{} needs a value: {}", argument, option->get_option_text()));
      }
    } else if ((dashed || argument.starts_with('[')) && names_a_file(argument)) {
      argument.insert(0, "./");
    }
  }
}

void refuse_leftovers(const CLI::App& parser, const OptionList& options) {
  std::vector<std::string> leftovers = parser.remaining();
  std::erase(leftovers, "--");
  if (leftovers.empty()) return;
  const std::string see_help = fmt::format("see '{} --help'", parser.get_name());
  const auto unknown = std::ranges::find_if(leftovers, looks_like_option);
  if (unknown == leftovers.end()) {
    throw Error(Fault::usage,
                fmt::format("unexpected argument {}; {}", excerpt(leftovers.front()), see_help));
  }
  // Dashes are left out, since they would make all names look alike.
  std::vector<std::string_view> names{"help"};
  for (const Option& option : options.all()) {
    const std::size_t dashes = option.names.find("--");
    if (dashes != std::string::npos) names.push_back(std::string_view(option.names).substr(dashes + 2));
  }
  const std::string typed = unknown->substr(0, unknown->find('='));
  const auto nearest = nearest_name(typed.substr(typed.starts_with("--") ? 2 : 1), names);
  throw Error(Fault::usage, fmt::format("unknown option {}; {}", excerpt(typed),
                                        nearest ? fmt::format("did you mean '--{}'?", *nearest) : see_help));
}

void take_values(const Option& option, std::span<const std::string> values) {
  try {
    if (option.required && values.empty()) throw Error(Fault::usage, "it is required");
    if (!option.repeatable && values.size() > 1) {
      if (option.required) throw Error(Fault::usage, "it is given more than once");
      values = values.last(1);
    }
    for (const std::string& value : values) option.take(value);
  } catch (const Error& error) {
    throw Error(error.fault(), fmt::format("{}: {}", option.long_name(), error.what()));
  }
}

/// Options that may be repeated get their values in the order typed, across options too, since `-f` and
/// `--preset` build one chain.
void take_all_values(const CLI::App& parser, const OptionList& options,
                     std::span<const CLI::Option* const> parsed) {
  std::map<const CLI::Option*, std::pair<const Option*, std::size_t>> repeated;  // With how many were taken.
  for (std::size_t i = 0; i < parsed.size(); ++i) {
    const Option& option = options.all()[i];
    if (option.repeatable && looks_like_option(option.names)) {
      repeated[parsed[i]] = {&option, 0};
    } else {
      take_values(option, parsed[i]->results());
    }
  }
  for (const CLI::Option* typed : parser.parse_order()) {
    if (!repeated.contains(typed)) continue;
    auto& [option, taken] = repeated[typed];
    take_values(*option, {&typed->results().at(taken++), 1});
  }
}

}  // namespace

bool parse_arguments(Command& command, std::string_view name, std::string_view summary,
                     std::vector<std::string> arguments) {
  OptionList options;
  command.declare(options);
  CLI::App parser(std::string(summary), fmt::format("reelay {}", name));
  parser.allow_extras()->footer(fmt::format("Examples:\n{}", command.examples()));
  parser.set_help_flag("-h,--help", "Show this help");
  parser.get_formatter()->column_width(32);
  parser.get_formatter()->label("Positionals", "Arguments");
  std::vector<const CLI::Option*> parsed;
  for (const Option& option : options.all()) parsed.push_back(add_to_parser(parser, option));

  protect_file_names(parser, arguments);
  std::ranges::reverse(arguments);  // CLI11 takes them from the back.
  try {
    parser.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    print_result(parser.help());
    return false;
  } catch (const CLI::ParseError& error) {
    throw Error(Fault::usage, error.what());
  }
  refuse_leftovers(parser, options);
  take_all_values(parser, options, parsed);
  return true;
}

bool names_a_file(const std::string& argument) { return access(argument.c_str(), F_OK) == 0; }

}  // namespace reelay
