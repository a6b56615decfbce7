#include "pipeline/media/libav/sound_shape.hpp"

#include <array>

namespace reelay {

SoundShape::SoundShape(int sample_rate, const AVChannelLayout& layout)
    : rate(sample_rate),
      channels(layout.nb_channels),
      speakers(channels == 1                             ? AV_CH_LAYOUT_MONO
               : channels == 2                           ? AV_CH_LAYOUT_STEREO
               : layout.order == AV_CHANNEL_ORDER_NATIVE ? layout.u.mask
                                                         : 0) {}

AVChannelLayout layout_of(std::uint64_t speakers) {
  AVChannelLayout layout{};
  av_channel_layout_from_mask(&layout, speakers);
  return layout;
}

std::string channels_text(const SoundShape& shape) {
  if (shape.speakers == 0) return std::to_string(shape.channels) + " channels";
  const AVChannelLayout layout = layout_of(shape.speakers);
  std::array<char, 256> text{};
  av_channel_layout_describe(&layout, text.data(), text.size());
  return text.data();
}

SoundProbe::SoundProbe(const AVCodecParameters& track, AVRational time_base) {
  const AVCodec* codec = avcodec_find_decoder(track.codec_id);
  if (codec == nullptr) return;
  codec_ = new_decoder(*codec, track, time_base);
  // Or a packet that is to be skipped at the start would give no samples.
  codec_->flags2 |= AV_CODEC_FLAG2_SKIP_MANUAL;
  if (avcodec_open2(codec_.get(), codec, nullptr) < 0) codec_.reset();
}

std::optional<SoundShape> SoundProbe::shape_of(const AVPacket& packet) {
  if (!codec_ || packet.size == 0 || avcodec_send_packet(codec_.get(), &packet) < 0) return std::nullopt;
  std::optional<SoundShape> shape;
  const AvFrame samples = new_av_frame();
  while (avcodec_receive_frame(codec_.get(), samples.get()) >= 0)
    shape = SoundShape(samples->sample_rate, samples->ch_layout);
  return shape;
}

AvParameters SoundProbe::parameters() const {
  AvParameters parameters(allocated(avcodec_parameters_alloc()));
  succeed(avcodec_parameters_from_context(parameters.get(), codec_.get()), "describe the sound");
  return parameters;
}

}  // namespace reelay
