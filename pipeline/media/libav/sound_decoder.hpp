#pragma once

#include <functional>
#include <optional>

#include "pipeline/media/libav/sound_shape.hpp"

namespace reelay {

/// The samples that a `SoundDecoder` is to give.
struct SampleRequest {
  AVSampleFormat format = AV_SAMPLE_FMT_FLT;
  int rate = 0;
  std::uint64_t speakers = 0;
  /// Takes the source's channels from this one on, as they are, instead of mixing all of them.
  std::optional<int> first_channel;
};

/// Decodes sound into one steady format, however the source changes.
///
/// Six channels without labels are taken for 5.1. Any other number is dealt out in turn, so that in stereo
/// the odd ones are left and the even ones right, and none is lost as a supposed subwoofer.
class SoundDecoder {
 public:
  /// Gets samples and the time of the first, in seconds.
  using Consumer = std::function<void(const AVFrame& samples, double seconds)>;

  /// Throws an input error if the sound cannot be decoded.
  SoundDecoder(const AVCodecParameters& track, AVRational time_base, SampleRequest request,
               Consumer consumer);

  /// Null ends the stream. False if the packet is damaged.
  bool decode(const AVPacket* packet);
  /// After a seek.
  void flush();
  /// Of the source's latest samples.
  const SoundShape& source_shape() const { return shape_; }

 private:
  bool convert(AVFrame& decoded);
  bool start_resampler(bool by_labels);
  bool resample(const AVFrame* decoded);

  AvCodec codec_;
  SampleRequest request_;
  Consumer consumer_;
  SoundShape shape_;
  int source_format_ = AV_SAMPLE_FMT_NONE;
  std::unique_ptr<SwrContext, FreedBy<swr_free>> resampler_;  ///< For that shape and format.
  double next_seconds_ = 0;
};

}  // namespace reelay
