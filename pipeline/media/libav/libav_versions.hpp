#pragma once

// Everything that differs between FFmpeg 5.1 and later versions.

#include <array>
#include <span>

#include "filters/core/picture/frame_format.hpp"
#include "pipeline/media/libav/libav.hpp"

namespace reelay {

#if LIBAVFORMAT_VERSION_MAJOR >= 61
using WrittenBytes = const std::uint8_t*;
#else
using WrittenBytes = std::uint8_t*;
#endif

inline constexpr bool mp4_takes_flac = LIBAVFORMAT_VERSION_MAJOR >= 60;
inline constexpr bool mp4_tells_pcm_width = LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100);
/// Before FFmpeg 7.1, NVENC's wrapper takes a tick for a frame when it works out decoding times.
inline constexpr bool nvenc_times_its_packets = LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100);

/// Empty if the stream has none.
std::span<const std::uint8_t> side_data(const AVStream& stream, AVPacketSideDataType type);
void add_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::uint8_t> bytes);
/// The pixels that the container cuts off: top, bottom, left, right.
std::array<std::uint32_t, 4> container_crop(const AVStream& stream);

/// Whether it has a second eye or layer that is not decoded. Only FFmpeg 7.1 and later can tell.
bool has_further_layers(const AVStream& stream);
/// Tells an encoder, before it is opened, what every frame will carry. Older versions look at the frames.
void announce_side_data(AVCodecContext& encoder, AVFrameSideDataType type,
                        std::span<const std::uint8_t> bytes);

std::int64_t duration_of(const AVFrame& frame);
FieldOrder field_order_of(const AVFrame& frame);
void set_field_order(AVFrame& frame, FieldOrder fields);

/// A number that a packet hands on to its picture. `carry_tags` comes before a decoder is opened, and
/// `announce_tag` before each packet is sent to it.
inline void set_tag(AVPacket& packet, std::int64_t tag) { packet.opaque = reinterpret_cast<void*>(tag); }
void carry_tags(AVCodecContext& decoder);
void announce_tag(AVCodecContext& decoder, const AVPacket& packet);
std::int64_t tag_of(const AVFrame& picture);

/// Lets a decoder's worker threads call `get_buffer2` themselves.
void allow_threaded_callbacks(AVCodecContext& decoder);

/// What an encoder takes. An empty list means anything.
struct EncoderLists {
  std::span<const AVPixelFormat> pixel_formats;
  std::span<const AVRational> frame_rates;
  std::span<const AVSampleFormat> sample_formats;
  std::span<const int> sample_rates;
};
EncoderLists lists_of(const AVCodec& encoder);

}  // namespace reelay
