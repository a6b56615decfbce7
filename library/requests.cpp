#include "library/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "filters/core/chain/preset.hpp"

namespace reelay {
namespace {

void require_between(std::string_view name, int value, int least, int most) {
  if (value >= least && value <= most) return;
  throw Error(Fault::usage,
              fmt::format("the option {} is {}, and must be {} to {}", name, value, least, most));
}

}  // namespace

std::shared_ptr<Backend> open_processor(const Options& options) {
  constexpr int most = 1024;
  require_between("device", options.device, 0, most);
  require_between("threads", options.threads, 0, most);
  require_between("lanes", options.lanes, 1, max_lanes);
  BackendOptions backend{.device = options.device, .threads = options.threads};
  if (options.run_on == RunOn::cuda) backend.choice = BackendChoice::cuda;
  if (options.run_on == RunOn::cpu) backend.choice = BackendChoice::cpu;
  return open_backend(backend, options.notify);
}

Chain chain_or_preset(std::string_view text, const Notify& notify) {
  const std::string name = lower_case(trimmed(text));
  const bool is_file = name.ends_with(preset_extension) && name.find('=') == std::string::npos;
  if (is_file) return load_preset(std::string(trimmed(text)), notify);
  try {
    return parse_chain(text);
  } catch (const Error&) {
    for (const PresetEntry& preset : list_presets()) {
      if (lower_case(preset.name) == name) return load_preset(preset.path, notify);
    }
    throw;
  }
}

std::string anchored(const std::string& input) {
  const std::filesystem::path path = InputName(input).path();
  if (path.empty() || path.is_absolute()) return input;
  std::error_code unknown;  // Opening the input will name the cause.
  return (std::filesystem::current_path(unknown) / path).string();
}

ConvertJob job_for(const std::vector<std::string>& inputs, std::string_view chain, const Options& options) {
  if (inputs.empty()) throw Error(Fault::usage, "there is no input");
  for (const std::string& input : inputs) {
    if (input.find('\0') != std::string::npos)
      throw Error(Fault::usage, excerpt(input) + " holds a null byte");
  }
  ConvertJob job{InputName(inputs[0])};
  job.further_inputs = std::vector<InputName>(inputs.begin() + 1, inputs.end());
  job.settings = {.chain = chain_or_preset(chain, options.notify), .lanes = options.lanes};
  if (inputs.size() > 1 && !joins_inputs(job.settings.chain))
    throw Error(Fault::usage, "several inputs need a filter such as grid=1920x1080");
  job.reader.threads = options.threads;
  return job;
}

void set_named_options(ConvertJob& job, const NamedOptions& options, bool (*is_offered)(const JobOption&)) {
  std::vector<std::string_view> names;
  for (const JobOption& option : job_options()) {
    if (is_offered(option)) names.emplace_back(option.name);
  }
  for (const auto& [name, value] : options) {
    if (std::ranges::count(names, name) == 0)
      throw Error(Fault::usage,
                  fmt::format("there is no option {}; {}", excerpt(name), suggestion(name, names)));
    try {
      const JobOption::Field& field = std::ranges::find(job_options(), name, &JobOption::name)->field;
      if (!field.value_name.empty() || parse_choice({{"true", "false"}}, value) == "true")
        field.read(job, value);
    } catch (const Error& error) {
      throw Error(Fault::usage, fmt::format("{}: {}", name, error.what()));
    }
  }
}

}  // namespace reelay
