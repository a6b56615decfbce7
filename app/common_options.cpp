#include "app/common_options.hpp"

#include <memory>

#include "app/console.hpp"
#include "filters/core/chain/preset.hpp"
#include "filters/core/chain/step_files.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay {

void check_filter_files(const Chain& chain, MissingModels missing) {
  for (const Step& step : chain) {
    if (!step.filter->models.empty() && missing == MissingModels::allow) continue;
    if (!files_of(step).empty() || !step.filter->models.empty() ||
        std::holds_alternative<TextKind>(step.filter->parameters[0].kind))
      output_of({step}, FrameFormat{.size = {2, 2}});
  }
}

void declare_chain(OptionList& options, Chain& chain, MissingModels missing) {
  const auto join = [&chain, missing, given = std::make_shared<bool>(false)](Chain more) {
    if (!std::exchange(*given, true)) chain.clear();
    check_filter_files(more, missing);
    for (Step& step : more) append(chain, std::move(step));
  };
  const auto take_text = [join](const std::string& text) { join(parse_chain(text)); };
  const auto take_preset = [join](const std::string& name_or_file) {
    const Chain preset = load_preset(name_or_file, print_message);
    join(preset);
    if (preset.empty()) print_message("the preset " + name_or_file + " holds no filters");
  };
  options.value("-f,--filters", "CHAIN", "Filters, as in resize=x720,sharpen=0.5", take_text).repeatable =
      true;
  options.value("--preset", "NAME_OR_FILE", "Saved filters; joins -f and others in order", take_preset)
      .repeatable = true;
}

void declare_backend(OptionList& options, BackendOptions& backend) {
  constexpr int most = 1024;
  options.heading("Processing");
  options.choice(
      "--backend", "auto takes the GPU where one works (default)", backend.choice,
      {{"auto", BackendChoice::automatic}, {"cuda", BackendChoice::cuda}, {"cpu", BackendChoice::cpu}});
  options.integer("--device", "Which GPU, as 'reelay devices' numbers them", backend.device, 0, most);
  options.integer("--threads", "CPU threads (default 0: one per core)", backend.threads, 0, most);
}

void declare_json(OptionList& options, bool& json) {
  options.flag("--json", "Print the result as one JSON object", json);
}

}  // namespace reelay
