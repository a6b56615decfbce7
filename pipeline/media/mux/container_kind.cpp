#include "pipeline/media/mux/container_kind.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/text.hpp"
#include "pipeline/media/libav/libav_versions.hpp"

namespace reelay {
namespace {

struct NamedMuxer {
  std::string_view name;
  const char* muxer;
  AVCodecID picture_codec = AV_CODEC_ID_NONE;
};

/// Where FFmpeg's name is another, or its guess from the extension would not do. A muxer's first row names
/// it.
constexpr auto named_muxers = std::to_array<NamedMuxer>({
    {"mkv", "matroska"},
    {"y4m", "yuv4mpegpipe"},
    {"ts", "mpegts"},
    {"mp4", "mp4"},
    {"m4v", "mp4"},
    {"png", "image2pipe", AV_CODEC_ID_PNG},
    {"jpg", "image2pipe", AV_CODEC_ID_MJPEG},
    {"jpeg", "image2pipe", AV_CODEC_ID_MJPEG},
    {"bmp", "image2pipe", AV_CODEC_ID_BMP},
    {"tif", "image2pipe", AV_CODEC_ID_TIFF},
    {"tiff", "image2pipe", AV_CODEC_ID_TIFF},
    {"dpx", "image2pipe", AV_CODEC_ID_DPX},
    {"exr", "image2pipe", AV_CODEC_ID_EXR},
    {"tga", "image2pipe", AV_CODEC_ID_TARGA},
    {"ppm", "image2pipe", AV_CODEC_ID_PPM},
    {"pgm", "image2pipe", AV_CODEC_ID_PGM},
    {"webp", "webp", AV_CODEC_ID_WEBP},
});

template <class Item>
bool is_among(Item item, std::initializer_list<Item> items) {
  return std::ranges::find(items, item) != items.end();
}

std::string container_of_protocol(const OutputName& output) {
  const std::string scheme = output.scheme();
  if (scheme == "rtmp" || scheme == "rtmps") return "flv";
  if (scheme == "srt" || scheme == "udp") return "ts";
  if (scheme == "rtsp") return "rtsp";
  throw Error(Fault::usage,
              fmt::format("cannot send to {}: an output's URL begins with rtmp, rtmps, srt, rtsp or udp",
                          output.label()));
}

std::string asked_container(const OutputName& output, const EncoderOptions& options) {
  if (output.is(OutputName::Kind::url)) return container_of_protocol(output);
  if (names_playlist(output, options)) return "ts";
  if (!options.container.empty())
    return lower_case(options.container.substr(options.container.starts_with('.') ? 1 : 0));
  const std::string extension = std::filesystem::path(output.text()).extension();
  if (extension.size() > 1) return lower_case(extension.substr(1));
  std::error_code ignored;
  if (output.is(OutputName::Kind::standard_output) || std::filesystem::is_other(output.text(), ignored))
    return "y4m";
  if (std::filesystem::is_directory(output.text(), ignored)) {
    throw Error(Fault::usage, fmt::format("{} is a folder; name a file in it", output.label()));
  }
  throw Error(
      Fault::usage,
      fmt::format("{} has no extension to pick the container; add one such as .mp4, or use --container",
                  output.label()));
}

}  // namespace

bool names_playlist(const OutputName& output, const EncoderOptions& options) {
  return output.is(OutputName::Kind::file) && options.container.empty() &&
         lower_case(output.text()).ends_with(".m3u8");
}

ContainerKind::ContainerKind(const OutputName& output, const EncoderOptions& options)
    : name_(asked_container(output, options)),
      is_sent_(output.is(OutputName::Kind::url)),
      is_hls_(names_playlist(output, options)) {
  const auto* named = std::ranges::find(named_muxers, name_, &NamedMuxer::name);
  if (named != named_muxers.end()) picture_codec_ = named->picture_codec;
  muxer_ = av_guess_format(named != named_muxers.end() ? named->muxer : name_.c_str(), nullptr, nullptr);
  if (muxer_ == nullptr) muxer_ = av_guess_format(nullptr, ("x." + name_).c_str(), nullptr);
  if (muxer_ == nullptr) {
    constexpr auto common =
        std::to_array<std::string_view>({"mp4", "mov", "mkv", "webm", "y4m", "png", "jpg"});
    throw Error(Fault::usage,
                fmt::format("unknown container {}; {}", excerpt(name_), suggestion(name_, common)));
  }
  // Sound formats name PNG for their cover picture.
  if (muxer_->video_codec == AV_CODEC_ID_NONE || muxer_->video_codec == AV_CODEC_ID_PNG || name_ == "m4a") {
    throw Error(Fault::usage, fmt::format("the container {} holds no video", excerpt(name_)));
  }
  if ((muxer_->flags & AVFMT_NOFILE) != 0 && !is_sent_) {
    throw Error(Fault::usage,
                fmt::format("the container {} is not one file, so it cannot be written", excerpt(name_)));
  }
  named = std::ranges::find_if(named_muxers,
                               [&](const auto& row) { return std::string_view(row.muxer) == muxer_->name; });
  if (named != named_muxers.end() && named->picture_codec == AV_CODEC_ID_NONE) name_ = named->name;
  if (is_hls_) name_ = "hls";
  is_sequence_ = options.sequence && is_picture();
  if (is_sequence_ && !sequence_name(output.text())) {
    throw Error(
        Fault::usage,
        fmt::format("{} has no place for a number; name a sequence as in shot.%04d.{} or shot.####.{}",
                    output.label(), name_, name_));
  }
}

bool ContainerKind::is_shown_as_srgb() const {
  return is_gif() || (is_picture() && !is_among(picture_codec_, {AV_CODEC_ID_DPX, AV_CODEC_ID_EXR}));
}

bool ContainerKind::is_quicktime() const {
  return is_among<std::string_view>(muxer_->name, {"mp4", "mov", "ipod", "3gp", "3g2", "f4v", "ismv", "psp"});
}

bool ContainerKind::is_broadcast() const {
  return is_among<std::string_view>(muxer_->name, {"mpegts", "mpeg", "vob", "dvd", "svcd", "vcd"});
}

bool ContainerKind::has_fixed_rate() const {
  return (muxer_->flags & AVFMT_NOTIMESTAMPS) != 0 ||
         is_among<std::string_view>(muxer_->name,
                                    {"yuv4mpegpipe", "avi", "mxf", "mxf_opatom", "dv", "ogv", "ogg"});
}

bool ContainerKind::holds(AVCodecID codec) const {
  if (is_picture()) return codec == picture_codec_;
  if (is_y4m()) return codec == AV_CODEC_ID_RAWVIDEO || codec == AV_CODEC_ID_WRAPPED_AVFRAME;
  const int answer = avformat_query_codec(muxer_, codec, FF_COMPLIANCE_NORMAL);
  const AVMediaType type = avcodec_get_type(codec);
  if (is_streamed() && type == AVMEDIA_TYPE_SUBTITLE) return false;
  if (name_ == "rtsp") {
    return is_among(codec,
                    {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG4, AV_CODEC_ID_VP8, AV_CODEC_ID_AAC,
                     AV_CODEC_ID_OPUS, AV_CODEC_ID_MP3, AV_CODEC_ID_PCM_ALAW, AV_CODEC_ID_PCM_MULAW});
  }
  // A muxer without a table cannot say. It refuses when the header is written.
  if (type == AVMEDIA_TYPE_VIDEO) return answer != 0;
  if (std::string_view(muxer_->name) == "mpegts") {
    return is_among(codec,
                    {AV_CODEC_ID_AAC, AV_CODEC_ID_AAC_LATM, AV_CODEC_ID_MP2, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3,
                     AV_CODEC_ID_EAC3, AV_CODEC_ID_OPUS, AV_CODEC_ID_DTS, AV_CODEC_ID_DVB_SUBTITLE});
  }
  if (name_ == "mxf" && codec == AV_CODEC_ID_PCM_S24LE) return true;
  // These have a tag in the muxer's table, but it refuses them later, or hardly anything plays them.
  if (is_quicktime()) {
    if (is_among(codec, {AV_CODEC_ID_VORBIS, AV_CODEC_ID_TRUEHD, AV_CODEC_ID_DVD_SUBTITLE})) return false;
    if (codec == AV_CODEC_ID_OPUS || codec == AV_CODEC_ID_FLAC) {
      return name_ == "mp4" && (codec == AV_CODEC_ID_OPUS || mp4_takes_flac);
    }
  }
  if (name_ == "mkv" && is_among(codec, {AV_CODEC_ID_COOK, AV_CODEC_ID_SIPR, AV_CODEC_ID_ATRAC3,
                                         AV_CODEC_ID_RA_288, AV_CODEC_ID_AAC_LATM, AV_CODEC_ID_QDM2})) {
    return false;
  }
  return answer > 0;
}

AVCodecID ContainerKind::default_video(bool deep) const {
  if (is_picture()) return picture_codec_;
  if (is_streamed()) return AV_CODEC_ID_H264;
  if (name_ == "webm") return AV_CODEC_ID_VP9;
  if (!is_among<std::string_view>(muxer_->name, {"mp4", "mov", "matroska", "mpegts", "avi", "flv", "nut"})) {
    return muxer_->video_codec;
  }
  return deep && holds(AV_CODEC_ID_HEVC) ? AV_CODEC_ID_HEVC : AV_CODEC_ID_H264;
}

AVCodecID ContainerKind::default_sound(bool lossless) const {
  if (is_picture() || muxer_->audio_codec == AV_CODEC_ID_NONE) return AV_CODEC_ID_NONE;
  if (name_ == "webm") return AV_CODEC_ID_OPUS;
  if (lossless && name_ == "mkv") return AV_CODEC_ID_FLAC;
  if (lossless && name_ == "mov") return AV_CODEC_ID_PCM_S24LE;
  return holds(AV_CODEC_ID_AAC) ? AV_CODEC_ID_AAC : muxer_->audio_codec;
}

AVCodecID ContainerKind::default_subtitles() const {
  if (is_quicktime()) return AV_CODEC_ID_MOV_TEXT;
  if (name_ == "webm") return AV_CODEC_ID_WEBVTT;
  return name_ == "mkv" ? AV_CODEC_ID_SUBRIP : AV_CODEC_ID_NONE;
}

}  // namespace reelay
