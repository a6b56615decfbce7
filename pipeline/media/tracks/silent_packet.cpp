#include "pipeline/media/tracks/silent_packet.hpp"

#include <algorithm>

#include "pipeline/media/libav/libav_versions.hpp"

namespace reelay {
namespace {

bool packets_stand_alone(const AVCodecParameters& track) {
  constexpr int aac_low_complexity = 1;
  if (track.codec_id == AV_CODEC_ID_AAC) {
    const int channels = track.ch_layout.nb_channels;
    return track.profile == aac_low_complexity && track.frame_size == 1024 && channels <= 2;
  }
  return track.codec_id == AV_CODEC_ID_AC3 || track.codec_id == AV_CODEC_ID_MP2 ||
         std::string_view(avcodec_get_name(track.codec_id)).starts_with("pcm_");
}

/// AAC from a broadcast has a header on each packet, which holds the packet's length in bits 30 to 42.
AvPacket with_adts_header(const AVPacket& bare, const AVPacket& neighbour) {
  constexpr int header_bytes = 7;
  const int size = header_bytes + bare.size;
  AvPacket packet = new_packet();
  succeed(av_new_packet(packet.get(), size), "make silence");
  std::uint8_t* header = packet->data;
  std::copy_n(neighbour.data, 4, header);
  header[1] |= 1;  // No checksum.
  header[3] = (header[3] & 0xFC) | size >> 11;
  header[4] = size >> 3;
  header[5] = size << 5 | 0x1F;
  header[6] = 0xFC;
  std::copy_n(bare.data, bare.size, header + header_bytes);
  return packet;
}

}  // namespace

AvPacket silent_packet(const AVCodecParameters& track, const AVPacket& neighbour) {
  const AVCodec* encoder = packets_stand_alone(track) ? avcodec_find_encoder(track.codec_id) : nullptr;
  if (encoder == nullptr) return nullptr;
  const AvCodec codec(allocated(avcodec_alloc_context3(encoder)));
  codec->sample_fmt = lists_of(*encoder).sample_formats.front();
  codec->sample_rate = track.sample_rate;
  if (track.codec_id != AV_CODEC_ID_AAC) codec->bit_rate = track.bit_rate;
  codec->flags |= AV_CODEC_FLAG_BITEXACT;
  succeed(av_channel_layout_copy(&codec->ch_layout, &track.ch_layout), "make silence");
  if (avcodec_open2(codec.get(), encoder, nullptr) < 0) return nullptr;

  constexpr int pcm_samples = 128;
  const int samples = codec->frame_size > 0 ? codec->frame_size : pcm_samples;
  const AvFrame silence = new_silence(*codec, samples);
  AvPacket packet = new_packet();
  // An encoder gives its first packet after a few blocks.
  do {
    if (avcodec_send_frame(codec.get(), silence.get()) < 0) return nullptr;
  } while (avcodec_receive_packet(codec.get(), packet.get()) < 0);
  const bool has_adts = track.codec_id == AV_CODEC_ID_AAC && neighbour.size > 4 && neighbour.data[0] == 0xFF;
  if (has_adts) packet = with_adts_header(*packet, neighbour);
  packet->duration = samples;
  packet->flags = AV_PKT_FLAG_KEY;
  return packet;
}

}  // namespace reelay
