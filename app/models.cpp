#include <fmt/core.h>

#include <array>

#include "app/command.hpp"
#include "app/common_options.hpp"
#include "app/json.hpp"
#include "app/progress.hpp"
#include "app/signals.hpp"
#include "base/text.hpp"
#include "download/get_model.hpp"

namespace reelay {
namespace {

std::string_view state_name(ModelState state) {
  constexpr auto names = std::to_array<std::string_view>({"missing", "damaged", "ready"});
  return names.at(static_cast<std::size_t>(state));
}

std::string models_listing() {
  std::string text = fmt::format("Folder: {}\n", printable(models_folder().string()));
  bool all_ready = true;
  for (const ModelFile& model : model_files()) {
    const ModelState state = state_of(model);
    all_ready &= state == ModelState::ready;
    text += fmt::format("  {:7} {:8} {}, by {} ({}, {} kB)\n", model.name, state_name(state), model.title,
                        model.maker, model.licence, model.bytes / 1000);
  }
  return all_ready ? text : text + "'reelay models get' downloads those that are not ready.\n";
}

Json models_json() {
  Json models = Json::array();
  for (const ModelFile& model : model_files()) {
    models.push_back({{"name", model.name},
                      {"state", state_name(state_of(model))},
                      {"title", model.title},
                      {"maker", model.maker},
                      {"licence", model.licence},
                      {"path", model_path(model).string()},
                      {"url", download_url(model)},
                      {"sha256", model.sha256},
                      {"bytes", model.bytes}});
  }
  return {{"folder", models_folder().string()}, {"models", models}};
}

/// The models come from different hosts, so one that fails does not hold up the others.
void get_unready_models() {
  const std::string folder = printable(models_folder().string());
  const std::stop_token stop = stop_on_signal();
  std::string failures;
  for (const ModelFile& model : model_files()) {
    if (stop.stop_requested() || state_of(model) == ModelState::ready) continue;
    print_message("downloading " + download_url(model));
    const auto progress = [&, began = Clock::now()](double share) {
      show_progress(std::string(model.name), share, Clock::now() - began);
    };
    try {
      get_model(model, progress, stop);
    } catch (const Error& error) {
      failures += fmt::format("{}{}", failures.empty() ? "" : "; ", error.what());
    }
    show_status("");
  }
  if (!failures.empty() || stop.stop_requested()) {
    throw Error(Fault::runtime, fmt::format("{}; try again, or copy the models into '{}'", failures, folder));
  }
}

class ModelsCommand final : public Command {
 public:
  void declare(OptionList& options) override {
    options.choice("ACTION", "list (the default), or get to download those that are not ready", gets_,
                   {{"list", false}, {"get", true}});
    declare_json(options, json_);
  }

  std::string_view examples() const override {
    return "  reelay models\n"
           "  reelay models get\n"
           "  reelay models --json | jq -r .folder";
  }

  int run() override {
    if (gets_) get_unready_models();
    if (json_) {
      print_json(models_json());
    } else {
      print_result(models_listing());
    }
    return 0;
  }

 private:
  bool gets_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_models_command() { return std::make_unique<ModelsCommand>(); }

}  // namespace reelay
