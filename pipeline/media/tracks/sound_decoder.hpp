#pragma once

#include <functional>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// Decodes sound into one steady format, however the source changes.
class SoundDecoder {
 public:
  /// Gets samples and the time of the first, in seconds.
  using Consumer = std::function<void(const AVFrame& samples, double seconds)>;

  /// `layout` must be a plain mask of channels. Throws an input error if the sound cannot be decoded.
  SoundDecoder(const AVCodecParameters& track, AVRational time_base, AVSampleFormat format, int rate,
               const AVChannelLayout& layout, Consumer consumer);

  /// Null ends the stream. False if the packet is damaged.
  bool decode(const AVPacket* packet);
  /// After a seek.
  void flush();

 private:
  bool convert(AVFrame* decoded);

  AvCodec codec_;
  AVSampleFormat format_;
  int rate_;
  AVChannelLayout layout_;
  Consumer consumer_;
  std::unique_ptr<SwrContext, FreedBy<swr_free>> resampler_;
  double next_seconds_ = 0;
};

}  // namespace reelay
