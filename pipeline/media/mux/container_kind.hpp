#pragma once

#include <string>

#include "pipeline/media/libav/libav.hpp"
#include "pipeline/media/request/encoder_options.hpp"
#include "pipeline/media/request/names.hpp"

namespace reelay {

/// Whether the output is an HLS playlist.
bool names_playlist(const OutputName& output, const EncoderOptions& options);

/// What an output is written as, and what that can hold.
class ContainerKind {
 public:
  /// From a URL's scheme, `--container` or else the output's name. Throws a usage error if none names one.
  ContainerKind(const OutputName& output, const EncoderOptions& options);

  const AVOutputFormat& muxer() const { return *muxer_; }
  /// As people say it: "mp4", "mkv", "png".
  const std::string& name() const { return name_; }
  bool is_y4m() const { return name_ == "y4m"; }
  /// A format such as PNG, which makes it one of the next two.
  bool is_picture() const { return picture_codec_ != AV_CODEC_ID_NONE; }
  bool is_still() const { return is_picture() && !is_sequence_; }
  bool is_sequence() const { return is_sequence_; }
  bool is_gif() const { return name_ == "gif"; }
  /// Whether viewers take its pixels for sRGB, whatever they are tagged as.
  bool is_shown_as_srgb() const;
  /// To a URL.
  bool is_sent() const { return is_sent_; }
  /// Its muxer is that of the segments.
  bool is_hls() const { return is_hls_; }
  /// Either of the two, which viewers join at any key frame.
  bool is_streamed() const { return is_sent_ || is_hls_; }
  bool is_quicktime() const;
  bool is_matroska() const { return name_ == "mkv" || name_ == "webm"; }
  /// Whether it has no header that describes the tracks once and for all.
  bool is_broadcast() const;
  /// Whether frames lie on a fixed grid and have no times of their own.
  bool has_fixed_rate() const;

  bool holds(AVCodecID codec) const;
  AVCodecID default_video(bool deep) const;
  /// None if it holds no sound.
  AVCodecID default_sound(bool lossless) const;
  /// None if it holds no text.
  AVCodecID default_subtitles() const;

 private:
  const AVOutputFormat* muxer_ = nullptr;
  std::string name_;
  AVCodecID picture_codec_ = AV_CODEC_ID_NONE;
  bool is_sequence_ = false;
  bool is_sent_;
  bool is_hls_;
};

}  // namespace reelay
