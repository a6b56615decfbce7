#pragma once

#include "pipeline/media/mux/muxer.hpp"

namespace reelay {

/// A track of silence in AAC, since services refuse a stream without sound.
class SilentTrack {
 public:
  /// Adds its stream to the muxer, which must outlive it.
  SilentTrack(Muxer& muxer, const Notify& notify);

  /// `seconds` is a time in the output.
  void write_until(double seconds);

 private:
  Muxer& muxer_;
  AVStream& stream_;
  AvPacket silence_;
  std::int64_t written_ = 0;  ///< Samples.
};

}  // namespace reelay
