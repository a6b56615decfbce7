#include <fmt/core.h>

#include "app/command.hpp"
#include "app/common_options.hpp"
#include "app/json.hpp"

namespace reelay {
namespace {

std::string compute_capability(const GpuInfo& gpu) {
  return fmt::format("{}.{}", gpu.compute_major, gpu.compute_minor);
}

std::string devices_listing(const std::string& cpu, const GpuSurvey& survey) {
  constexpr double gibibyte = 1 << 30;
  std::string text = fmt::format("CPU    {}\n", cpu);
  for (const GpuInfo& gpu : survey.gpus) {
    text += fmt::format("GPU {:<2} {}, {:.1f} GiB, compute capability {}\n", gpu.index, gpu.name,
                        static_cast<double>(gpu.memory_bytes) / gibibyte, compute_capability(gpu));
  }
  if (survey.gpus.empty()) text += fmt::format("GPU    none: {}\n", survey.why_none);
  return text;
}

Json devices_json(const std::string& cpu, const GpuSurvey& survey) {
  Json json{{"cpu", cpu}, {"cuda_runtime", nullptr}, {"gpus", Json::array()}};
  if (const auto version = cuda_runtime_version()) json["cuda_runtime"] = *version;
  for (const GpuInfo& gpu : survey.gpus) {
    json["gpus"].push_back({{"index", gpu.index},
                            {"name", gpu.name},
                            {"compute_capability", compute_capability(gpu)},
                            {"memory_bytes", gpu.memory_bytes}});
  }
  if (survey.gpus.empty()) json["why_no_gpu"] = survey.why_none;
  return json;
}

class DevicesCommand final : public Command {
 public:
  void declare(OptionList& options) override { declare_json(options, json_); }

  std::string_view examples() const override {
    return "  reelay devices\n"
           "  reelay devices --json | jq '.gpus | length'";
  }

  int run() override {
    const std::string cpu = open_backend({BackendChoice::cpu}, print_message)->description();
    const GpuSurvey survey = survey_gpus();
    if (json_) {
      print_json(devices_json(cpu, survey));
    } else {
      print_result(devices_listing(cpu, survey));
    }
    return 0;
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_devices_command() { return std::make_unique<DevicesCommand>(); }

}  // namespace reelay
