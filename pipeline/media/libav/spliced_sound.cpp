#include "pipeline/media/libav/spliced_sound.hpp"

#include <algorithm>

#include "pipeline/media/libav/libav_versions.hpp"

namespace reelay {
namespace {

bool packets_stand_alone(const AVCodecParameters& track) {
  constexpr int aac_low_complexity = 1;
  if (track.codec_id == AV_CODEC_ID_AAC) {
    const int channels = track.ch_layout.nb_channels;
    const bool is_5_1 = channels == 6 && track.ch_layout.u.mask == AV_CH_LAYOUT_5POINT1_BACK;
    // A longer configuration lays out the channels in a way of its own.
    constexpr int plain_configuration_bytes = 5;
    return track.profile == aac_low_complexity && track.frame_size == 1024 &&
           (channels <= 2 || (is_5_1 && track.extradata_size <= plain_configuration_bytes));
  }
  return track.codec_id == AV_CODEC_ID_AC3 || track.codec_id == AV_CODEC_ID_MP2 || is_pcm(track.codec_id);
}

}  // namespace

AvCodec open_splicing_encoder(const AVCodecParameters& track) {
  const AVCodec* encoder = packets_stand_alone(track) ? avcodec_find_encoder(track.codec_id) : nullptr;
  if (encoder == nullptr) return nullptr;
  AvCodec codec(allocated(avcodec_alloc_context3(encoder)));
  codec->sample_fmt = lists_of(*encoder).sample_formats.front();
  codec->sample_rate = track.sample_rate;
  codec->time_base = {1, track.sample_rate};
  if (track.codec_id != AV_CODEC_ID_AAC) codec->bit_rate = track.bit_rate;
  codec->flags |= AV_CODEC_FLAG_BITEXACT;
  if (track.ch_layout.order == AV_CHANNEL_ORDER_NATIVE) {
    codec->ch_layout = track.ch_layout;
  } else {
    av_channel_layout_default(&codec->ch_layout, track.ch_layout.nb_channels);
  }
  return avcodec_open2(codec.get(), encoder, nullptr) >= 0 ? std::move(codec) : nullptr;
}

/// AAC from a broadcast has no configuration, but an ADTS header on each packet that repeats it.
AvPacket framed_like(const AVCodecParameters& track, const AVCodecContext& encoder, AvPacket packet) {
  if (track.codec_id != AV_CODEC_ID_AAC || track.extradata_size > 0) return packet;
  const int rate_code = (encoder.extradata[0] & 7) << 1 | encoder.extradata[1] >> 7;
  const int layout_code = encoder.extradata[1] >> 3 & 15;
  constexpr int header_bytes = 7;
  const int size = header_bytes + packet->size;
  AvPacket framed = new_packet();
  succeed(av_new_packet(framed.get(), size), "encode sound");
  succeed(av_packet_copy_props(framed.get(), packet.get()), "encode sound");
  std::uint8_t* header = framed->data;
  header[0] = 0xFF;
  header[1] = 0xF1;  // No checksum.
  header[2] = track.profile << 6 | rate_code << 2 | layout_code >> 2;
  header[3] = layout_code << 6 | size >> 11;
  header[4] = size >> 3;
  header[5] = size << 5 | 0x1F;
  header[6] = 0xFC;
  std::copy_n(packet->data, packet->size, header + header_bytes);
  return framed;
}

AvPacket silent_packet(const AVCodecParameters& track) {
  const AvCodec codec = open_splicing_encoder(track);
  if (!codec) return nullptr;
  constexpr int pcm_samples = 128;
  const int samples = codec->frame_size > 0 ? codec->frame_size : pcm_samples;
  const AvFrame silence = new_silence(*codec, samples);
  AvPacket packet = new_packet();
  // An encoder gives its first packet after a few blocks.
  do {
    if (avcodec_send_frame(codec.get(), silence.get()) < 0) return nullptr;
  } while (avcodec_receive_packet(codec.get(), packet.get()) < 0);
  packet->duration = samples;
  packet->flags = AV_PKT_FLAG_KEY;
  return framed_like(track, *codec, std::move(packet));
}

}  // namespace reelay
