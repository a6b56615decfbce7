#include "app/job_arguments.hpp"

#include "app/common_options.hpp"
#include "pipeline/media/job/job_options.hpp"

namespace reelay {
namespace {

void declare_group(OptionList& options, JobOption::Group group, ConvertJob& job) {
  for (const JobOption& row : job_options()) {
    if (row.group != group) continue;
    const auto take = [&row, &job](const std::string& text) { row.field.read(job, text); };
    options.value("--" + row.name, row.field.value_name, row.help, take).repeatable = row.field.repeatable;
  }
}

}  // namespace

void JobArguments::declare(OptionList& options) {
  declare_chain(options, given.settings.chain);
  declare_all_but_chain(options);
}

void JobArguments::declare_all_but_chain(OptionList& options) {
  options.heading("Reading");
  declare_group(options, JobOption::Group::reading, given);
  options.heading("Writing");
  declare_group(options, JobOption::Group::writing, given);
  declare_backend(options, backend);
  declare_group(options, JobOption::Group::processing, given);
}

ConvertJob JobArguments::job(std::span<const std::string> inputs, std::string output) const {
  ConvertJob made = given;
  if (!inputs.empty()) {
    made.input = InputName(inputs[0]);
    made.further_inputs = std::vector<InputName>(inputs.begin() + 1, inputs.end());
  }
  made.output = OutputName(std::move(output));
  made.encoder.network = made.reader.network;
  made.reader.threads = backend.threads;
  made.encoder.threads = backend.threads;
  if (backend.device > 0) made.encoder.device = backend.device;
  return made;
}

Option& declare_inputs(OptionList& options, std::string help, std::vector<std::string>& inputs) {
  Option& option = options.value("INPUT", "INPUT", std::move(help) + "; several for grid",
                                 [&inputs](const std::string& text) { inputs.push_back(parse_text(text)); });
  option.repeatable = true;
  return option;
}

}  // namespace reelay
