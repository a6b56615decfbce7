#include "pipeline/media/libav/libav_versions.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>

namespace reelay {

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)

std::span<const std::uint8_t> side_data(const AVStream& stream, AVPacketSideDataType type) {
  const AVPacketSideData* found =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  if (found == nullptr) return {};
  return {found->data, found->size};
}

void add_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::uint8_t> bytes) {
  const AVPacketSideData* added = av_packet_side_data_new(
      &stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data, type, bytes.size(), 0);
  std::ranges::copy(bytes, allocated(added)->data);
}

FieldOrder field_order_of(const AVFrame& frame) {
  if ((frame.flags & AV_FRAME_FLAG_INTERLACED) == 0) return FieldOrder::progressive;
  return (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0 ? FieldOrder::top_first
                                                            : FieldOrder::bottom_first;
}

void set_field_order(AVFrame& frame, FieldOrder fields) {
  if (fields != FieldOrder::progressive) frame.flags |= AV_FRAME_FLAG_INTERLACED;
  if (fields == FieldOrder::top_first) frame.flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
}

#else

std::span<const std::uint8_t> side_data(const AVStream& stream, AVPacketSideDataType type) {
  std::size_t size = 0;
  const std::uint8_t* data = av_stream_get_side_data(&stream, type, &size);
  return {data, size};
}

void add_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::uint8_t> bytes) {
  std::ranges::copy(bytes, allocated(av_stream_new_side_data(&stream, type, bytes.size())));
}

FieldOrder field_order_of(const AVFrame& frame) {
  if (frame.interlaced_frame == 0) return FieldOrder::progressive;
  return frame.top_field_first != 0 ? FieldOrder::top_first : FieldOrder::bottom_first;
}

void set_field_order(AVFrame& frame, FieldOrder fields) {
  frame.interlaced_frame = fields != FieldOrder::progressive ? 1 : 0;
  frame.top_field_first = fields == FieldOrder::top_first ? 1 : 0;
}

#endif

#if LIBAVCODEC_VERSION_MAJOR >= 60

std::int64_t duration_of(const AVFrame& frame) { return frame.duration; }

void carry_tags(AVCodecContext& decoder) { decoder.flags |= AV_CODEC_FLAG_COPY_OPAQUE; }
void announce_tag(AVCodecContext& /*decoder*/, const AVPacket& /*packet*/) {}
std::int64_t tag_of(const AVFrame& picture) { return reinterpret_cast<std::int64_t>(picture.opaque); }

void allow_threaded_callbacks(AVCodecContext& /*decoder*/) {}

#else

std::int64_t duration_of(const AVFrame& frame) { return frame.pkt_duration; }

void carry_tags(AVCodecContext& /*decoder*/) {}

void announce_tag(AVCodecContext& decoder, const AVPacket& packet) {
  decoder.reordered_opaque = reinterpret_cast<std::int64_t>(packet.opaque);
}

std::int64_t tag_of(const AVFrame& picture) { return picture.reordered_opaque; }

void allow_threaded_callbacks(AVCodecContext& decoder) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  decoder.thread_safe_callbacks = 1;
#pragma GCC diagnostic pop
}

#endif

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)

std::array<std::uint32_t, 4> container_crop(const AVStream& stream) {
  std::array<std::uint32_t, 4> crop{};
  const auto bytes = side_data(stream, AV_PKT_DATA_FRAME_CROPPING);
  if (bytes.size() < sizeof crop) return crop;
  for (std::size_t edge = 0; edge < crop.size(); ++edge) crop[edge] = AV_RL32(&bytes[4 * edge]);
  return crop;
}

bool has_further_layers(const AVStream& stream) {
  return (stream.disposition & AV_DISPOSITION_MULTILAYER) != 0;
}

void announce_side_data(AVCodecContext& encoder, AVFrameSideDataType type,
                        std::span<const std::uint8_t> bytes) {
  const AVFrameSideData* added = av_frame_side_data_new(&encoder.decoded_side_data,
                                                        &encoder.nb_decoded_side_data, type, bytes.size(), 0);
  std::ranges::copy(bytes, allocated(added)->data);
}

namespace {

template <class Item>
std::span<const Item> supported(const AVCodec& encoder, AVCodecConfig what) {
  const void* items = nullptr;
  int count = 0;
  if (avcodec_get_supported_config(nullptr, &encoder, what, 0, &items, &count) < 0) return {};
  return {static_cast<const Item*>(items), static_cast<std::size_t>(count)};
}

}  // namespace

EncoderLists lists_of(const AVCodec& encoder) {
  return {supported<AVPixelFormat>(encoder, AV_CODEC_CONFIG_PIX_FORMAT),
          supported<AVRational>(encoder, AV_CODEC_CONFIG_FRAME_RATE),
          supported<AVSampleFormat>(encoder, AV_CODEC_CONFIG_SAMPLE_FORMAT),
          supported<int>(encoder, AV_CODEC_CONFIG_SAMPLE_RATE)};
}

#else

std::array<std::uint32_t, 4> container_crop(const AVStream& /*stream*/) { return {}; }

bool has_further_layers(const AVStream& /*stream*/) { return false; }

void announce_side_data(AVCodecContext& /*encoder*/, AVFrameSideDataType /*type*/,
                        std::span<const std::uint8_t> /*bytes*/) {}

namespace {

template <class Item, class IsEnd>
std::span<const Item> terminated(const Item* items, IsEnd is_end) {
  std::size_t count = 0;
  while (items != nullptr && !is_end(items[count])) ++count;
  return {items, count};
}

}  // namespace

EncoderLists lists_of(const AVCodec& encoder) {
  return {terminated(encoder.pix_fmts, [](AVPixelFormat format) { return format == AV_PIX_FMT_NONE; }),
          terminated(encoder.supported_framerates, [](AVRational rate) { return rate.den == 0; }),
          terminated(encoder.sample_fmts, [](AVSampleFormat format) { return format == AV_SAMPLE_FMT_NONE; }),
          terminated(encoder.supported_samplerates, [](int rate) { return rate == 0; })};
}

#endif

}  // namespace reelay
