#include "pipeline/media/camera/live_input.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <mutex>
#include <span>

#include "pipeline/media/libav/libav_log.hpp"

namespace reelay {
namespace {

const AVInputFormat* live_format(const char* kind) {
  static std::once_flag registered;
  std::call_once(registered, avdevice_register_all);
  listen_to_libav();
  return av_find_input_format(kind);
}

}  // namespace

std::vector<LiveDevice> list_live_inputs(const char* kind) {
  const AVInputFormat* format = live_format(kind);
  AVDeviceInfoList* found = nullptr;
  if (format == nullptr || avdevice_list_input_sources(format, nullptr, nullptr, &found) < 0) return {};
  const std::unique_ptr<AVDeviceInfoList, FreedBy<avdevice_free_list_devices>> list(found);
  std::vector<LiveDevice> devices;
  for (const AVDeviceInfo* device : std::span(list->devices, list->nb_devices))
    devices.push_back({device->device_name, device->device_description});
  return devices;
}

int open_live_input(LiveInput& input, const char* kind, const std::string& name, const Tags& options,
                    int flags) {
  const AVInputFormat* format = live_format(kind);
  if (format == nullptr) return AVERROR_DEMUXER_NOT_FOUND;

  AVDictionary* dictionary = nullptr;
  add_tags(&dictionary, options);
  AVFormatContext* context = allocated(avformat_alloc_context());
  context->flags |= flags;
  const int result = avformat_open_input(&context, name.c_str(), format, &dictionary);
  av_dict_free(&dictionary);
  input.reset(context);
  return result;
}

}  // namespace reelay
