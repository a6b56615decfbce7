#pragma once

#include <optional>
#include <string>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// The rate and the channels of a stretch of sound.
struct SoundShape {
  int rate = 0;
  int channels = 0;
  /// A mask of FFmpeg's speakers, or 0 if the channels have no labels. One or two are always mono or stereo.
  std::uint64_t speakers = 0;

  SoundShape() = default;
  SoundShape(int sample_rate, const AVChannelLayout& layout);
  explicit SoundShape(const AVCodecParameters& track) : SoundShape(track.sample_rate, track.ch_layout) {}

  bool operator==(const SoundShape&) const = default;
};

AVChannelLayout layout_of(std::uint64_t speakers);
/// "stereo", "5.1(side)" or "8 channels".
std::string channels_text(const SoundShape& shape);

/// Learns the shape of packets by decoding them, since nothing else tells it reliably.
class SoundProbe {
 public:
  SoundProbe(const AVCodecParameters& track, AVRational time_base);

  /// Nothing if the packet cannot be decoded.
  std::optional<SoundShape> shape_of(const AVPacket& packet);
  /// All that the latest packet has told.
  AvParameters parameters() const;

 private:
  AvCodec codec_;  ///< Null if there is no decoder.
};

}  // namespace reelay
