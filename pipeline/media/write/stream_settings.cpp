#include "pipeline/media/write/stream_settings.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/media/mux/carrier.hpp"
#include "pipeline/media/mux/encoder_choice.hpp"

namespace reelay {
namespace {

/// 6 Mb/s at 1080p30. For a like quality the rate goes with about the pixels to the power of 0.75.
std::int64_t usual_ceiling(const AVCodecContext& codec) {
  const double share = av_q2d(codec.framerate) * codec.width * codec.height / (30.0 * 1920 * 1080);
  return std::max<std::int64_t>(std::llround(6e6 * std::pow(share, 0.75)), 200'000);
}

}  // namespace

EncoderOptions with_stream_defaults(EncoderOptions options, const ContainerKind& container) {
  if (!container.is_streamed()) return options;
  if (container.is_sent()) options.is_recording = true;
  if (options.is_recording && options.codec.empty() && options.speed.empty()) options.speed = "veryfast";
  if (options.audio_codec.empty()) {
    options.audio_codec = "aac";
    if (!options.audio_channels) options.audio_channels = 2;
  }
  return options;
}

bool fit_to_stream(AVCodecContext& codec, const EncoderOptions& options, const ContainerKind& container) {
  const auto is_given = [&](const char* key) { return !option_value(options, key).empty(); };
  // An encoder that lacks one of these goes without.
  const auto suggest = [&](const char* key, const char* value) {
    if (!is_given(key)) av_opt_set(&codec, key, value, AV_OPT_SEARCH_CHILDREN);
  };
  const bool is_x26x = std::string_view(codec.codec->name).starts_with("libx26");
  if (codec.rc_max_rate == 0 && (is_x26x || is_nvenc(*codec.codec))) {
    codec.rc_max_rate = options.bitrate || is_given("b") ? codec.bit_rate : usual_ceiling(codec);
    if (!is_given("bufsize"))
      codec.rc_buffer_size = static_cast<int>(std::min<std::int64_t>(codec.rc_max_rate, INT32_MAX));
  }
  if (container.is_sent() && is_x26x) suggest("tune", "zerolatency");
  if (container.is_sent() && is_nvenc(*codec.codec)) {
    for (const char* key : {"bf", "delay"}) suggest(key, "0");
    suggest("zerolatency", "1");
  }
  if (is_given("g")) return false;
  codec.gop_size = static_cast<int>(std::ceil(2 * key_frame_interval * av_q2d(codec.framerate)));
  suggest("sc_threshold", "0");
  suggest("forced-idr", "1");
  return true;
}

}  // namespace reelay
