#include "pipeline/media/libav/libav_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <mutex>
#include <unordered_map>

#include "base/text.hpp"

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
thread_local const void* network_tap = nullptr;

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

bool is_protocol(const void* context) {
  const AVClass* kind = context != nullptr ? *static_cast<const AVClass* const*>(context) : nullptr;
  return kind != nullptr && std::string_view(kind->class_name) == "URLContext";
}

std::string_view as_phrase(std::string_view line) {
  line = trimmed(line);
  if (line.ends_with('.')) line.remove_suffix(1);
  return line;
}

void hear_log_line(void* context, int level, const char* pattern, va_list arguments) {
  const bool from_network = network_tap != nullptr && is_protocol(context);
  if (level > AV_LOG_INFO && !from_network) return;
  decltype(first_logged_error) text{};
  if (level <= AV_LOG_WARNING && std::vsnprintf(text.data(), text.size(), pattern, arguments) < 0)
    text[0] = '\0';
  if (level <= AV_LOG_ERROR && first_logged_error[0] == '\0') first_logged_error = text;
  const std::scoped_lock lock(taps().mutex);
  const auto tap = taps().listeners.find(from_network ? network_tap : opaque_of(context));
  if (tap != taps().listeners.end()) tap->second({level, pattern, as_phrase(text.data()), from_network});
}

/// Said of every run with the defaults, or of a setting that is Reelay's and not the user's.
bool is_idle_warning(std::string_view pattern) {
  constexpr auto starts =
      std::to_array<std::string_view>({"Neither bitrate nor", "No bit rate set", "too many threads",
                                       "Application has requested", "Using libwebp for"});
  return std::ranges::any_of(starts, [&](std::string_view start) { return pattern.starts_with(start); });
}

}  // namespace

void listen_to_libav() {
  static std::once_flag installed;
  std::call_once(installed, av_log_set_callback, hear_log_line);
  first_logged_error[0] = '\0';
}

std::string cause_of(int code) {
  const std::string_view line = as_phrase(first_logged_error.data());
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

void LogTap::hear_network() const { network_tap = this; }

EncoderWarnings::EncoderWarnings(const AVCodec& encoder, Notify notify)
    : tap_([this, &encoder, notify = std::move(notify)](const LogLine& line) {
        constexpr std::size_t most_lines = 10;
        if (line.level != AV_LOG_WARNING || line.text.empty() || is_idle_warning(line.pattern) ||
            told_.size() == most_lines)
          return;
        // Lines that differ only in their numbers are usually one for each frame.
        std::string kind(line.text);
        std::erase_if(kind, [](char letter) { return letter >= '0' && letter <= '9'; });
        if (told_.insert(kind).second)
          notify(fmt::format("{} warns: {}", encoder.name, printable(line.text)));
      }) {}

}  // namespace reelay
