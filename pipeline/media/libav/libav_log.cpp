#include "pipeline/media/libav/libav_log.hpp"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <mutex>
#include <unordered_map>

#include "base/text.hpp"
#include "pipeline/media/libav/libav.hpp"

namespace reelay {
namespace {

struct Taps {
  std::mutex mutex;
  std::unordered_map<const void*, LogTap::Listener> listeners;
};

Taps& taps() {
  static Taps all;
  return all;
}

thread_local std::array<char, 256> first_logged_error{};

const void* opaque_of(const void* context) {
  if (context == nullptr) return nullptr;
  const AVClass* kind = *static_cast<const AVClass* const*>(context);
  if (kind == avcodec_get_class()) return static_cast<const AVCodecContext*>(context)->opaque;
  if (kind == avformat_get_class()) return static_cast<const AVFormatContext*>(context)->opaque;
  // The check of picture sizes logs under a context of its own.
  if (kind == nullptr || std::string_view(kind->class_name) != "IMGUTILS") return nullptr;
  const void* parent = *reinterpret_cast<const void* const*>(static_cast<const char*>(context) +
                                                             kind->parent_log_context_offset);
  return opaque_of(parent);
}

void hear_log_line(void* context, int level, const char* pattern, va_list arguments) {
  if (level > AV_LOG_INFO) return;
  if (level <= AV_LOG_ERROR && first_logged_error[0] == '\0' &&
      std::vsnprintf(first_logged_error.data(), first_logged_error.size(), pattern, arguments) < 0) {
    first_logged_error[0] = '\0';
  }
  const std::scoped_lock lock(taps().mutex);
  const auto tap = taps().listeners.find(opaque_of(context));
  if (tap != taps().listeners.end()) tap->second(level, pattern);
}

}  // namespace

void listen_to_libav() {
  static std::once_flag installed;
  std::call_once(installed, av_log_set_callback, hear_log_line);
  first_logged_error[0] = '\0';
}

std::string cause_of(int code) {
  std::string_view line = trimmed(first_logged_error.data());
  if (line.ends_with('.')) line.remove_suffix(1);
  return line.empty() ? error_text(code) : printable(line);
}

LogTap::LogTap(Listener listener) {
  listen_to_libav();
  const std::scoped_lock lock(taps().mutex);
  taps().listeners.emplace(this, std::move(listener));
}

LogTap::~LogTap() {
  const std::scoped_lock lock(taps().mutex);
  taps().listeners.erase(this);
}

}  // namespace reelay
