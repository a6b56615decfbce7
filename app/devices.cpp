#include <fmt/core.h>

#include <set>

#include "app/command.hpp"
#include "app/common_options.hpp"
#include "app/json.hpp"
#include "pipeline/media/camera/video_device.hpp"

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

/// A line for each size, with each format at its fastest: "1280x720@30 MJPEG, @10 YUYV NV12".
std::string modes_listing(const std::vector<CameraMode>& modes) {
  std::string text;
  std::set<const CameraFormat*> listed;
  const CameraMode* last = nullptr;
  for (const CameraMode& mode : modes) {
    const bool new_size = last == nullptr || last->size != mode.size;
    if (new_size) listed.clear();
    if (!listed.insert(mode.format).second) continue;
    const std::string whole = to_string(mode);
    if (new_size) {
      text += "\n       " + whole;
    } else {
      text += last->rate == mode.rate ? whole.substr(whole.find(' ')) : ", " + whole.substr(whole.find('@'));
    }
    last = &mode;
  }
  return text;
}

std::string video_listing(const std::vector<VideoDevice>& devices) {
  if (devices.empty()) return "Camera none\n";
  std::string text;
  for (const VideoDevice& device : devices) {
    const std::string what = fmt::format("{}: {}{}", device.path, device.name,
                                         device.takes_video ? ", a virtual camera for -o" : "");
    text += fmt::format("Camera {}{}\n", device.trouble.empty() ? what : device.trouble,
                        modes_listing(device.modes));
  }
  return text;
}

Json video_json(const std::vector<VideoDevice>& devices) {
  Json list = Json::array();
  for (const VideoDevice& device : devices) {
    Json json{{"path", device.path},
              {"name", device.name},
              {"virtual_camera", device.takes_video},
              {"modes", Json::array()}};
    for (const CameraMode& mode : device.modes) json["modes"].push_back(to_string(mode));
    if (!device.trouble.empty()) json["trouble"] = device.trouble;
    list.push_back(std::move(json));
  }
  return list;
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
      Json json = devices_json(cpu, survey);
      json["video_devices"] = video_json(list_video_devices());
      print_json(json);
    } else {
      print_result(devices_listing(cpu, survey) + video_listing(list_video_devices()));
    }
    return 0;
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_devices_command() { return std::make_unique<DevicesCommand>(); }

}  // namespace reelay
