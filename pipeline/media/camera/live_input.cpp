#include "pipeline/media/camera/live_input.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <mutex>

#include "pipeline/media/libav/libav_log.hpp"

namespace reelay {

int open_live_input(LiveInput& input, const char* kind, const std::string& name, const Tags& options,
                    int flags) {
  static std::once_flag registered;
  std::call_once(registered, avdevice_register_all);
  listen_to_libav();
  const AVInputFormat* format = av_find_input_format(kind);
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
