#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace reelay {

class SideTracks;

/// Makes a sound track for a `MediaWriter` of samples that are at hand. For one thread at a time.
class StereoTrack {
 public:
  explicit StereoTrack(int rate);

  const std::shared_ptr<SideTracks>& side_tracks() const { return tracks_; }
  /// Left and right in turn, from -1 to 1. The first are at time 0.
  void append(std::span<const float> samples);

 private:
  std::shared_ptr<SideTracks> tracks_;
  std::int64_t length_ = 0;  ///< In pairs of samples.
};

}  // namespace reelay
