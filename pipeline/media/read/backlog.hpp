#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "pipeline/media/libav/libav.hpp"
#include "pipeline/media/read/reader.hpp"

namespace reelay {

/// A stream's video packets that wait for the decoder, and the judgement of which have waited too long. Times
/// are seconds. For one thread at a time.
///
/// A packet is late by as much as a viewer in real time would have passed it when the newest one came. So a
/// burst, such as a segment or what a stalled line has held back, costs no frame if it is taken briskly.
class Backlog {
 public:
  explicit Backlog(Delivery delivery) : is_pushed_(delivery == Delivery::pushed) {}

  /// `time` is the packet's decoding time, if it has one. If the oldest is far too late, all before a newer
  /// key frame are dropped.
  void push(AvPacket packet, std::optional<double> time, double arrival);
  AvPacket pop();
  bool empty() const { return waiting_.empty(); }
  std::size_t bytes() const { return bytes_; }
  /// Whether the picture of the last packet taken had better be dropped for a newer one.
  bool is_behind() const;
  std::int64_t skipped() const { return skipped_; }

 private:
  struct Waiting {
    AvPacket packet;
    double time = 0;
  };

  double lateness(double time) const { return newest_arrival_ - epoch_.value_or(0) - time; }

  const bool is_pushed_;
  std::deque<Waiting> waiting_;
  std::size_t bytes_ = 0;
  std::optional<double> epoch_;  ///< When that viewer sees time 0.
  double newest_arrival_ = 0;
  double newest_time_ = 0;
  double taken_time_ = 0;
  std::int64_t skipped_ = 0;
};

}  // namespace reelay
