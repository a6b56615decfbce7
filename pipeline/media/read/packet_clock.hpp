#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace reelay {

/// Moves the packets of all streams onto one clock that begins at 0 and never jumps. Times are in seconds.
///
/// The stream that meets a jump first is carried on from where it was. The others then take the same
/// correction, which keeps sound and picture in step.
class PacketClock {
 public:
  /// `broadcast` is for containers whose clock may begin anew at any point. In others a gap is a real pause.
  /// Nor can it be in a stream, which would count as lost by then.
  PacketClock(double origin, bool broadcast, bool is_stream = false)
      : origin_(origin),
        broadcast_(broadcast),
        closes_gaps_(broadcast || is_stream),
        latest_shift_(-origin) {}

  /// What to add to the times of a stream's next packet, which has this decoding time and duration.
  double shift(int stream, std::optional<double> time, double duration);
  /// The same for sparse streams such as subtitles, in which no jump can be seen.
  double latest_shift() const { return latest_shift_; }
  double origin() const { return origin_; }
  bool has_jumped() const { return has_jumped_; }
  /// After a seek.
  void restart();

 private:
  struct Track {
    double shift = 0;
    double last = 0;
    double before_last = 0;
    double step = 0;
  };

  bool is_jump(const Track& track, double time) const;

  double origin_;
  bool broadcast_;
  bool closes_gaps_;
  double latest_shift_;
  bool has_jumped_ = false;
  std::map<int, Track> tracks_;
};

}  // namespace reelay
