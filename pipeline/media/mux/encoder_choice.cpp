#include "pipeline/media/mux/encoder_choice.hpp"

#include <fmt/core.h>

#include <vector>

#include "base/text.hpp"

namespace reelay {
namespace {

std::string encoder_suggestion(const std::string& typed, AVMediaType type) {
  std::vector<std::string_view> names;
  void* place = nullptr;
  while (const AVCodec* codec = av_codec_iterate(&place)) {
    if (av_codec_is_encoder(codec) != 0 && codec->type == type) names.emplace_back(codec->name);
  }
  if (typed.ends_with("_nvenc")) return "this FFmpeg is too old for it, or was built without NVENC";
  if (const auto nearest = nearest_name(typed, names)) return fmt::format("did you mean '{}'?", *nearest);
  return type == AVMEDIA_TYPE_VIDEO ? "use one of FFmpeg's, such as libx264, libx265, libvpx-vp9 or prores_ks"
                                    : "use copy, none or one of FFmpeg's, such as aac, libopus or pcm_s16le";
}

const AVCodec& named_encoder(const ContainerKind& container, const std::string& typed, AVMediaType type) {
  std::string name = lower_case(typed);
  if (name == "h265" || name == "x265") name = "hevc";
  if (name == "x264" || name == "avc") name = "h264";
  const AVCodec* encoder = avcodec_find_encoder_by_name(name.c_str());
  const AVCodecDescriptor* codec = avcodec_descriptor_get_by_name(name.c_str());
  if (codec != nullptr && (encoder == nullptr || (encoder->capabilities & AV_CODEC_CAP_EXPERIMENTAL) != 0)) {
    encoder = usual_encoder(codec->id);
  }
  if (encoder == nullptr || encoder->type != type) {
    throw Error(Fault::usage, fmt::format("unknown {} encoder {}; {}", av_get_media_type_string(type),
                                          excerpt(typed), encoder_suggestion(name, type)));
  }
  if (!container.holds(encoder->id)) {
    throw Error(Fault::usage,
                fmt::format("{} cannot hold {}; choose another codec, or a container such as {}",
                            container.name(), avcodec_get_name(encoder->id),
                            container.name() == "mov" ? "mkv"
                            : container.is_matroska() ? "mov"
                                                      : "mkv or mov"));
  }
  return *encoder;
}

}  // namespace

const AVCodec* usual_encoder(AVCodecID codec) {
  // FFmpeg's first choice for AV1 is libaom, which is very slow at its defaults.
  const char* preferred = codec == AV_CODEC_ID_AV1 ? "libsvtav1" : codec == AV_CODEC_ID_WEBP ? "libwebp" : "";
  const AVCodec* encoder = avcodec_find_encoder_by_name(preferred);
  if (encoder == nullptr) encoder = avcodec_find_encoder(codec);
  constexpr int unfit = AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID | AV_CODEC_CAP_EXPERIMENTAL;
  return encoder != nullptr && (encoder->capabilities & unfit) == 0 ? encoder : nullptr;
}

const AVCodec& choose_video_encoder(const ContainerKind& container, const EncoderOptions& options,
                                    const FrameFormat& picture) {
  if (!options.codec.empty()) return named_encoder(container, options.codec, AVMEDIA_TYPE_VIDEO);
  constexpr int smallest_for_x265 = 16;
  const bool deep =
      picture.pixels.depth > 8 && std::min(picture.size.width, picture.size.height) >= smallest_for_x265;
  const AVCodecID codec = container.default_video(deep);
  const AVCodec* encoder = usual_encoder(codec);
  if (encoder != nullptr) return *encoder;
  throw Error(Fault::usage, fmt::format("this FFmpeg has no encoder for {}; name another with --codec",
                                        avcodec_get_name(codec)));
}

const AVCodec* named_sound_encoder(const ContainerKind& container, const EncoderOptions& options) {
  const std::string& name = options.audio_codec;
  if (name.empty() || name == "copy" || name == "none") return nullptr;
  return &named_encoder(container, name, AVMEDIA_TYPE_AUDIO);
}

bool is_nvenc(const AVCodec& encoder) { return std::string_view(encoder.name).ends_with("_nvenc"); }

std::string option_value(const EncoderOptions& options, std::string_view key) {
  std::string found;
  for (const auto& [name, value] : options.options) {
    if (name == key) found = value;
  }
  return found;
}

}  // namespace reelay
