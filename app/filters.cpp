#include <fmt/core.h>

#include "app/command.hpp"
#include "app/common_options.hpp"
#include "app/json.hpp"
#include "filters/core/chain/preset.hpp"

namespace reelay {
namespace {

std::string filter_listing(const FilterDescriptor& filter) {
  std::string text = fmt::format("{}: {}\n", filter.name, filter.help);
  for (const Parameter& parameter : filter.parameters) {
    text += fmt::format("  {:10} {}\n  {:10} {}; {}\n", parameter.name, parameter.help, "",
                        valid_values(parameter),
                        parameter.required ? "required" : "default " + to_string(parameter.initial));
  }
  return text + fmt::format("  Example:   -f {}\n", filter.example);
}

Json parameter_json(const Parameter& parameter) {
  Json json{{"name", parameter.name},
            {"help", parameter.help},
            {"values", valid_values(parameter)},
            {"required", parameter.required}};
  if (!parameter.required) json["default"] = to_string(parameter.initial);
  if (const auto* number = std::get_if<NumberKind>(&parameter.kind)) {
    json.update({{"kind", "number"}, {"min", number->least}, {"max", number->most}});
    if (!parameter.required) json["default"] = std::get<double>(parameter.initial);
  } else if (const auto* choice = std::get_if<ChoiceKind>(&parameter.kind)) {
    json.update({{"kind", "choice"}, {"choices", choice->names}});
  } else {
    json["kind"] = std::holds_alternative<SizeKind>(parameter.kind)    ? "size"
                   : std::holds_alternative<ColorKind>(parameter.kind) ? "color"
                   : std::holds_alternative<RateKind>(parameter.kind)  ? "rate"
                   : std::holds_alternative<TextKind>(parameter.kind)  ? "text"
                                                                       : "file";
  }
  return json;
}

Json filter_json(const FilterDescriptor& filter) {
  Json parameters = Json::array();
  for (const Parameter& parameter : filter.parameters) parameters.push_back(parameter_json(parameter));
  return {
      {"name", filter.name}, {"help", filter.help}, {"example", filter.example}, {"parameters", parameters}};
}

/// A preset that does not load is listed with the reason.
Json preset_json(const PresetEntry& preset) {
  Json json{{"name", preset.name}, {"path", preset.path}, {"shipped", preset.shipped}};
  try {
    json["chain"] = to_string(load_preset(preset.path));
  } catch (const Error& error) {
    json["error"] = error.what();
  }
  return json;
}

class FiltersCommand final : public Command {
 public:
  void declare(OptionList& options) override { declare_json(options, json_); }

  std::string_view examples() const override {
    return "  reelay filters\n"
           "  reelay filters --json | jq -r '.presets[].name'";
  }

  int run() override {
    Json presets = Json::array();
    for (const PresetEntry& preset : list_presets()) presets.push_back(preset_json(preset));
    if (json_) {
      Json filters = Json::array();
      for (const FilterDescriptor& filter : catalog()) filters.push_back(filter_json(filter));
      print_json({{"filters", filters}, {"presets", presets}});
      return 0;
    }
    std::string text;
    for (const FilterDescriptor& filter : catalog()) text += filter_listing(filter) + '\n';
    text += "Presets:\n";
    for (const Json& preset : presets) {
      text += fmt::format("  {:10} {}\n", preset.value("name", ""),
                          preset.value("chain", preset.value("error", "")));
    }
    print_result(text);
    return 0;
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_filters_command() { return std::make_unique<FiltersCommand>(); }

}  // namespace reelay
