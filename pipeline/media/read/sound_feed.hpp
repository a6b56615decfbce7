#pragma once

#include <deque>
#include <functional>

#include "pipeline/media/libav/sound_decoder.hpp"
#include "pipeline/media/read/reader.hpp"

namespace reelay {

/// Holds one sound track's packets until a player needs them, and then gives it stereo samples.
class SoundFeed {
 public:
  /// Throws an input error if the track cannot be decoded.
  SoundFeed(const AVStream& stream, int rate, std::function<void(const SoundBlock&)> on_sound);

  int stream_index() const { return stream_index_; }
  void push(AvPacket packet);
  /// Whether the packets so far reach this time.
  bool reaches(double seconds) const { return pushed_until_ >= seconds; }
  void deliver_until(double seconds);
  /// Forgets what waits, and will give nothing from before this time.
  void restart_at(double seconds);

 private:
  void give(const AVFrame& samples, double seconds) const;

  int stream_index_;
  AVRational time_base_;
  std::function<void(const SoundBlock&)> on_sound_;
  SoundDecoder decoder_;
  std::deque<AvPacket> waiting_;
  double from_ = 0;
  double pushed_until_ = -1;
};

}  // namespace reelay
