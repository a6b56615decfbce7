#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "pipeline/media/tracks/packet_queue.hpp"
#include "pipeline/media/tracks/side_content.hpp"

namespace reelay {

/// Carries the side content's packets from a reader's thread to a writer's.
class SideTracks {
 public:
  explicit SideTracks(std::shared_ptr<const SideContent> content)
      : content_(std::move(content)), queues_(content_->tracks.size()) {}

  const SideContent& content() const { return *content_; }
  /// For a further writer: it gets a copy of what waits here, and of all that follows. While nothing reads.
  std::shared_ptr<SideTracks> make_twin();

  /// Ignores packets of other streams. If very much is waiting, it has the writer take it on this thread.
  /// A writer begins with its first frame, and until then the rest waits on disk.
  void push(AvPacket packet);
  void clear();
  /// The reader has come to its end, and was not stopped on the way.
  void mark_complete();
  std::int64_t bad_packets() const { return bad_packets_; }

  /// For an output that has no place for any.
  void refuse_packets();
  /// When the earliest waiting packet begins.
  std::optional<double> earliest();
  /// The oldest packet of `content().tracks[track]`, if it begins by then.
  AvPacket take(std::size_t track, double until);
  /// `drain` takes all that waits, when the video pauses or ends while the sound goes on. Once this returns,
  /// the function that it replaces is not running.
  void set_overflow_drain(std::function<void()> drain);
  bool complete() const { return complete_; }
  void count_bad_packets(std::int64_t count) { bad_packets_ += count; }

 private:
  bool is_full() const;

  const std::shared_ptr<const SideContent> content_;
  std::vector<std::shared_ptr<SideTracks>> twins_;
  std::mutex mutex_;
  std::vector<PacketQueue> queues_;
  std::atomic<bool> refusing_ = false;
  std::atomic<bool> complete_ = false;
  std::atomic<std::int64_t> bad_packets_ = 0;

  std::mutex drain_mutex_;
  std::function<void()> drain_;
};

}  // namespace reelay
