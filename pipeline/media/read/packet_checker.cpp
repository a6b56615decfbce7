#include "pipeline/media/read/packet_checker.hpp"

#include <span>

namespace reelay {
namespace {

int unit_length_bytes(const AVCodecParameters& video) {
  if (video.codec_id != AV_CODEC_ID_H264 && video.codec_id != AV_CODEC_ID_HEVC) return 0;
  const int place = video.codec_id == AV_CODEC_ID_H264 ? 4 : 21;  // In avcC and hvcC.
  return video.extradata_size > place && video.extradata[0] == 1 ? (video.extradata[place] & 3) + 1 : 0;
}

}  // namespace

bool is_intra_only(AVCodecID codec) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(codec);
  return descriptor != nullptr && (descriptor->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
}

PacketChecker::PacketChecker(const AVStream& video)
    : codec_(video.codecpar->codec_id), length_bytes_(unit_length_bytes(*video.codecpar)) {
  if (codec_ != AV_CODEC_ID_H264) return;
  context_ = new_decoder(*allocated(avcodec_find_decoder(codec_)), *video.codecpar, video.time_base);
  parser_.reset(allocated(av_parser_init(codec_)));
  parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
}

bool PacketChecker::is_one_picture(const AVPacket& packet) {
  if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0) return false;
  const std::uint8_t first = packet.data[0];
  switch (codec_) {
    case AV_CODEC_ID_H264: return has_whole_units(packet) && is_plain_h264_frame(packet);
    case AV_CODEC_ID_HEVC: return has_whole_units(packet);
    case AV_CODEC_ID_VP8: return (first & 0x10) != 0;  // It is shown.
    case AV_CODEC_ID_VP9: return first >> 6 == 2;      // The frame marker.
    case AV_CODEC_ID_AV1:
      return (first & 0x81) == 0 && first >> 3 != 0;  // A header of a known type.
    // A camera's broken pictures are common, and look like the others from outside.
    case AV_CODEC_ID_MJPEG: return false;
    default: return is_intra_only(codec_);
  }
}

bool PacketChecker::has_whole_units(const AVPacket& packet) const {
  std::span<const std::uint8_t> rest(packet.data, packet.size);
  while (length_bytes_ > 0 && std::ssize(rest) > length_bytes_) {
    std::size_t length = 0;
    for (const std::uint8_t byte : rest.first(length_bytes_)) length = length << 8 | byte;
    rest = rest.subspan(length_bytes_);
    if (length == 0 || length > rest.size()) return false;
    rest = rest.subspan(length);
  }
  return true;
}

/// Not one field, not shown for longer than the others, and with a header that can be read.
bool PacketChecker::is_plain_h264_frame(const AVPacket& packet) {
  std::uint8_t* frame = nullptr;
  int size = 0;
  av_parser_parse2(parser_.get(), context_.get(), &frame, &size, packet.data, packet.size, AV_NOPTS_VALUE,
                   AV_NOPTS_VALUE, -1);
  return parser_->picture_structure == AV_PICTURE_STRUCTURE_FRAME && parser_->repeat_pict <= 1;
}

}  // namespace reelay
