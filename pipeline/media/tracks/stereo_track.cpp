#include "pipeline/media/tracks/stereo_track.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/media/libav/sound_shape.hpp"
#include "pipeline/media/tracks/side_tracks.hpp"

namespace reelay {

StereoTrack::StereoTrack(int rate) {
  AvParameters sound(allocated(avcodec_parameters_alloc()));
  sound->codec_type = AVMEDIA_TYPE_AUDIO;
  sound->codec_id = AV_CODEC_ID_PCM_S16LE;
  sound->format = AV_SAMPLE_FMT_S16;
  sound->sample_rate = rate;
  sound->ch_layout = layout_of(AV_CH_LAYOUT_STEREO);
  SideContent content;
  content.tracks.push_back({.name = "the sound", .parameters = std::move(sound), .time_base = {1, rate}});
  tracks_ = std::make_shared<SideTracks>(std::make_shared<const SideContent>(std::move(content)));
}

void StereoTrack::append(std::span<const float> samples) {
  if (samples.empty()) return;
  AvPacket packet = new_packet();
  succeed(av_new_packet(packet.get(), static_cast<int>(samples.size() * sizeof(std::int16_t))), "keep sound");
  std::ranges::transform(samples, reinterpret_cast<std::int16_t*>(packet->data), [](float sample) {
    return static_cast<std::int16_t>(std::clamp<long>(std::lround(sample * 32768), INT16_MIN, INT16_MAX));
  });
  packet->pts = packet->dts = length_;
  packet->duration = std::ssize(samples) / 2;
  packet->flags = AV_PKT_FLAG_KEY;
  length_ += packet->duration;
  tracks_->push(std::move(packet));
}

}  // namespace reelay
