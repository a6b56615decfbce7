#pragma once

#include <memory>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// Tells, without decoding, whether a video's packet is one whole picture.
class PacketChecker {
 public:
  explicit PacketChecker(const AVStream& video);

  /// False for every packet of a codec where that cannot be told. Packets must come in order.
  bool is_one_picture(const AVPacket& packet);

 private:
  bool has_whole_units(const AVPacket& packet) const;
  bool is_plain_h264_frame(const AVPacket& packet);

  AVCodecID codec_;
  int length_bytes_ = 0;  ///< Before each NAL unit; 0 if there are none, or they have start codes.
  AvCodec context_;       ///< For the parser. Both are null unless it is H.264.
  std::unique_ptr<AVCodecParserContext, decltype(&av_parser_close)> parser_{nullptr, av_parser_close};
};

/// Whether no picture of it depends on another.
bool is_intra_only(AVCodecID codec);

}  // namespace reelay
