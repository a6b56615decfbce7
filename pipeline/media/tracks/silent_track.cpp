#include "pipeline/media/tracks/silent_track.hpp"

#include "pipeline/media/libav/spliced_sound.hpp"
#include "pipeline/media/mux/sound_encoder.hpp"

namespace reelay {

SilentTrack::SilentTrack(Muxer& muxer, const Notify& notify) : muxer_(muxer), stream_(muxer.add_stream()) {
  const AVCodec* aac = avcodec_find_encoder_by_name("aac");
  if (aac == nullptr) throw Error(Fault::usage, "this FFmpeg has no encoder for AAC; use --audio-codec none");
  const AvCodec encoder =
      open_sound_encoder({*aac, {48'000, layout_of(AV_CH_LAYOUT_STEREO)}}, muxer.kind(), "silence", notify);
  succeed(avcodec_parameters_from_context(stream_.codecpar, encoder.get()), "describe the sound");
  stream_.time_base = encoder->time_base;
  silence_ = silent_packet(*stream_.codecpar);
  if (!silence_) throw Error(Fault::runtime, "cannot encode silence");
}

void SilentTrack::write_until(double seconds) {
  const AVRational sample{1, stream_.codecpar->sample_rate};
  for (; to_seconds(written_, sample) <= seconds; written_ += silence_->duration) {
    AvPacket packet(allocated(av_packet_clone(silence_.get())));
    packet->pts = packet->dts = written_;
    muxer_.write(stream_, std::move(packet), sample);
  }
}

}  // namespace reelay
