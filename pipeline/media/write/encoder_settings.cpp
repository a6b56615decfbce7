#include "pipeline/media/write/encoder_settings.hpp"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/text.hpp"
#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/mux/encoder_choice.hpp"

namespace reelay {
namespace {

// SVT-AV1 prints a banner unless this is set. Set before `main`, as other threads may read the environment.
[[maybe_unused]] const int svt_quieted = ::setenv("SVT_LOG", "0", 0);

constexpr auto x264_speeds =
    std::to_array<std::string_view>({"ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow",
                                     "slower", "veryslow", "placebo"});

/// How an encoder family says quality and speed.
struct Dialect {
  std::string_view encoder;  ///< A part of the name.
  const char* quality;
  double worst_quality;
  const char* speed;
  std::array<const char*, x264_speeds.size()>
      speeds;  ///< Its own for each of x264's; none if they are the same.
};

constexpr auto dialects = std::to_array<Dialect>({
    {"libx26", "crf", 51, "preset", {}},
    {"av1_nvenc", "cq", 63, "preset", {"p1", "p1", "p2", "p3", "p3", "p4", "p5", "p6", "p7", "p7"}},
    {"_nvenc", "cq", 51, "preset", {"p1", "p1", "p2", "p3", "p3", "p4", "p5", "p6", "p7", "p7"}},
    {"libvpx", "crf", 63, "cpu-used", {"8", "6", "5", "4", "3", "2", "1", "1", "0", "0"}},
    {"libaom", "crf", 63, "cpu-used", {"8", "8", "7", "6", "5", "4", "3", "2", "1", "0"}},
    {"libsvtav1", "crf", 63, "preset", {"12", "11", "10", "9", "8", "7", "5", "4", "2", "0"}},
    {"librav1e", "qp", 255, "speed", {"10", "10", "9", "8", "7", "6", "4", "3", "1", "0"}},
});

const Dialect* dialect_of(const AVCodec& encoder) {
  const auto* found = std::ranges::find_if(dialects, [&](const Dialect& dialect) {
    return std::string_view(encoder.name).find(dialect.encoder) != std::string_view::npos;
  });
  return found != dialects.end() ? found : nullptr;
}

/// The older MPEG codecs and JPEG, whose quality is a quantiser from 1 to 31.
bool has_quantiser(const AVCodec& encoder) {
  constexpr std::array codecs{AV_CODEC_ID_MJPEG, AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO,
                              AV_CODEC_ID_MPEG4};
  return std::ranges::find(codecs, encoder.id) != codecs.end();
}

int try_option(AVCodecContext& codec, const std::string& key, const std::string& value) {
  listen_to_libav();
  return av_opt_set(&codec, key.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN);
}

std::vector<std::string_view> option_names(const AVCodecContext& codec, const char* unit = nullptr) {
  std::vector<std::string_view> names;
  for (const void* holder : {codec.codec->priv_class != nullptr ? codec.priv_data : nullptr,
                             static_cast<void*>(const_cast<AVCodecContext*>(&codec))}) {
    for (const AVOption* option = nullptr; (option = av_opt_next(holder, option)) != nullptr;) {
      const bool is_value = option->type == AV_OPT_TYPE_CONST;
      if (unit == nullptr ? !is_value : is_value && std::string_view(option->unit) == unit)
        names.emplace_back(option->name);
    }
    if (unit != nullptr && !names.empty()) break;
  }
  return names;
}

void set_user_option(AVCodecContext& codec, const std::string& key, const std::string& value) {
  const int result = try_option(codec, key, value);
  if (result >= 0) return;
  const AVOption* option = av_opt_find(&codec, key.c_str(), nullptr, 0, AV_OPT_SEARCH_CHILDREN);
  if (option == nullptr) {
    const auto nearest = nearest_name(key, option_names(codec));
    throw Error(Fault::usage, fmt::format("{} has no option {}{}", codec.codec->name, excerpt(key),
                                          nearest ? fmt::format("; did you mean '{}'?", *nearest) : ""));
  }
  const auto choices =
      option->unit != nullptr ? option_names(codec, option->unit) : std::vector<std::string_view>{};
  throw Error(Fault::usage,
              fmt::format("{} does not take {} for {}; {}", codec.codec->name, excerpt(value), key,
                          choices.empty() ? cause_of(result) : suggestion(value, choices)));
}

void set_quantiser(AVCodecContext& codec, double quantiser) {
  codec.flags |= AV_CODEC_FLAG_QSCALE;
  codec.global_quality = static_cast<int>(std::lround(FF_QP2LAMBDA * quantiser));
  codec.qmin = 1;
}

/// FFmpeg would give it 2 Mb/s at any size. These are the defaults of x264, x265 and SVT-AV1.
std::optional<double> default_nvenc_quality(const AVCodec& encoder, const EncoderOptions& options) {
  const auto is_set = [&](std::string_view key) { return !option_value(options, key).empty(); };
  const std::string control = option_value(options, "rc");
  if (options.bitrate || std::ranges::any_of(std::array{"b", "qp", "cq", "cbr"}, is_set) ||
      (!control.empty() && control != "vbr") || option_value(options, "tune") == "lossless") {
    return std::nullopt;
  }
  return encoder.id == AV_CODEC_ID_H264 ? 23 : encoder.id == AV_CODEC_ID_HEVC ? 28 : 35;
}

void set_quality(AVCodecContext& codec, EncoderOptions options) {
  const AVCodec& encoder = *codec.codec;
  if (is_nvenc(encoder) && !options.crf) options.crf = default_nvenc_quality(encoder, options);
  if (options.bitrate) codec.bit_rate = *options.bitrate;
  if (!options.crf) {
    // These have no default of their own, and FFmpeg's 200 kb/s ruins any picture.
    if (has_quantiser(encoder) && !options.bitrate && option_value(options, "b").empty())
      set_quantiser(codec, 2);
    return;
  }
  const Dialect* dialect = dialect_of(encoder);
  if (dialect == nullptr && !has_quantiser(encoder)) {
    throw Error(Fault::usage,
                fmt::format("{} has no --crf; use --bitrate or --encoder-option", encoder.name));
  }
  const double best = dialect != nullptr ? 0 : 1;
  const double worst = dialect != nullptr ? dialect->worst_quality : 31;
  if (*options.crf < best || *options.crf > worst) {
    throw Error(Fault::usage, fmt::format("--crf for {} goes from {} to {}, not {}", encoder.name, best,
                                          worst, *options.crf));
  }
  if (dialect == nullptr) return set_quantiser(codec, *options.crf);
  // To NVENC, 0 means no target at all.
  set_user_option(codec, dialect->quality,
                  fmt::format("{}", is_nvenc(encoder) ? std::max(*options.crf, 1.0) : *options.crf));
  if (is_nvenc(encoder)) set_user_option(codec, "rc", "vbr");
  // With both, the bit rate is a ceiling. libvpx and libaom read it so by themselves.
  if (options.bitrate && std::string_view(dialect->speed) == "cpu-used") return;
  codec.bit_rate = 0;
  codec.rc_max_rate = options.bitrate.value_or(0);
  codec.rc_buffer_size = static_cast<int>(std::min<std::int64_t>(codec.rc_max_rate, INT32_MAX / 2) * 2);
}

void set_speed(AVCodecContext& codec, const std::string& speed) {
  const Dialect* dialect = dialect_of(*codec.codec);
  if (dialect == nullptr) {
    if (try_option(codec, "preset", speed) >= 0) return;
    throw Error(Fault::usage, fmt::format("{} has no --speed {}", codec.codec->name, excerpt(speed)));
  }
  const auto* known = std::ranges::find(x264_speeds, speed);
  const bool has_own_names = dialect->speeds[0] != nullptr;
  if (known != x264_speeds.end()) {
    set_user_option(codec, dialect->speed,
                    has_own_names ? dialect->speeds[known - x264_speeds.begin()] : speed);
    return;
  }
  // libvpx also has "realtime", "good" and "best".
  if (has_own_names &&
      (try_option(codec, dialect->speed, speed) >= 0 || try_option(codec, "deadline", speed) >= 0))
    return;
  throw Error(Fault::usage, fmt::format("unknown --speed {} for {}; {}", excerpt(speed), codec.codec->name,
                                        suggestion(speed, x264_speeds)));
}

/// What an encoder holds back is lost in a crash, and by default that is some seconds.
void stop_looking_ahead(AVCodecContext& codec) {
  struct Setting {
    std::string_view encoder;  ///< The start of the name.
    const char* key;
    const char* value;
  };
  constexpr auto settings = std::to_array<Setting>({
      {"libx264", "rc-lookahead", "0"},
      {"libx264", "mbtree", "0"},
      {"libx264", "bf", "0"},
      {"libx264", "thread_type", "slice"},
      {"libx265", "tune", "zerolatency"},
      {"libvpx", "lag-in-frames", "0"},
      {"libaom", "lag-in-frames", "0"},
      {"libsvtav1", "svtav1-params", "lookahead=0"},
      {"librav1e", "rav1e-params", "low_latency=true:rdo_lookahead_frames=1"},
  });
  for (const auto& [encoder, key, value] : settings) {
    if (std::string_view(codec.codec->name).starts_with(encoder)) try_option(codec, key, value);
  }
}

/// In the syntax that x264 and x265 share, each part after a colon.
std::string hdr_parameters(const FrameNotes& notes, const char* display_key, const char* light_key) {
  std::string text;
  const auto* display = notes.find<AVMasteringDisplayMetadata>(AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
  if (display != nullptr && display->has_primaries != 0 && display->has_luminance != 0) {
    const auto pair = [](AVRational first, AVRational second, double scale) {
      return fmt::format("({:.0f},{:.0f})", av_q2d(first) * scale, av_q2d(second) * scale);
    };
    const auto point = [&](const AVRational* xy) { return pair(xy[0], xy[1], 50'000); };
    text += fmt::format(":{}=G{}B{}R{}WP{}L{}", display_key, point(display->display_primaries[1]),
                        point(display->display_primaries[2]), point(display->display_primaries[0]),
                        point(display->white_point),
                        pair(display->max_luminance, display->min_luminance, 10'000));
  }
  if (const auto* light = notes.find<AVContentLightMetadata>(AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)) {
    text += fmt::format(":{}={},{}", light_key, light->MaxCLL, light->MaxFALL);
  }
  return text;
}

/// What x264 and x265 take only as one string. The user's part comes last, so it wins.
void set_parameter_string(AVCodecContext& codec, const EncoderOptions& options, const FrameNotes& notes) {
  const std::string_view name = codec.codec->name;
  const bool x265 = name == "libx265";
  if (!x265 && !name.starts_with("libx264")) return;
  const char* key = x265 ? "x265-params" : "x264-params";
  std::string text = x265 ? ":log-level=none" + hdr_parameters(notes, "master-display", "max-cll")
                          : hdr_parameters(notes, "mastering-display", "cll");
  if (x265 && options.threads > 0) text += fmt::format(":pools={}", options.threads);
  if (!option_value(options, key).empty()) text += ":" + option_value(options, key);
  if (!text.empty()) set_user_option(codec, key, text.substr(1));
}

}  // namespace

AvCodec configure_encoder(const AVCodec& encoder, const EncoderOptions& options, AVPixelFormat pixel_format,
                          const FrameNotes& notes) {
  AvCodec codec(allocated(avcodec_alloc_context3(&encoder)));
  const std::string_view name = encoder.name;
  codec->pix_fmt = pixel_format;
  // x265 takes this for frames in flight, and its threads from the parameter string.
  codec->thread_count = name == "libx265" ? std::min(options.threads, 1) : options.threads;
  if (name == "libvpx-vp9" || name == "libaom-av1") try_option(*codec, "row-mt", "1");
  if (name == "libvpx" && pixel_format == AV_PIX_FMT_YUVA420P) try_option(*codec, "auto-alt-ref", "0");
  if (encoder.id == AV_CODEC_ID_FFV1) codec->level = 3;  // The version with threads and checksums.
  if (encoder.id == AV_CODEC_ID_EXR) try_option(*codec, "compression", "zip1");
  if (encoder.id == AV_CODEC_ID_DNXHD && !options.bitrate) {
    // Classic DNxHD, the default, works only at the sizes and bit rates of a table.
    try_option(*codec, "profile",
               pixel_format == AV_PIX_FMT_YUV422P     ? "dnxhr_hq"
               : pixel_format == AV_PIX_FMT_YUV422P10 ? "dnxhr_hqx"
                                                      : "dnxhr_444");
  }
  if (is_nvenc(encoder) && options.device) set_user_option(*codec, "gpu", std::to_string(*options.device));
  try_option(*codec, "a53cc", "1");  // Captions, which not every encoder keeps by default.
  if (options.is_recording) stop_looking_ahead(*codec);
  set_quality(*codec, options);
  if (!options.speed.empty()) set_speed(*codec, lower_case(options.speed));
  for (const auto& [key, value] : options.options) set_user_option(*codec, key, value);
  set_parameter_string(*codec, options, notes);
  return codec;
}

}  // namespace reelay
