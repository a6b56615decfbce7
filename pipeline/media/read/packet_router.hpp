#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "pipeline/media/read/broadcast_scout.hpp"
#include "pipeline/media/read/demuxer.hpp"
#include "pipeline/media/read/packet_clock.hpp"
#include "pipeline/media/read/sound_feed.hpp"
#include "pipeline/media/tracks/side_tracks.hpp"

namespace reelay {

/// Reads an input's packets, puts them on the frames' clock, and sends each where it belongs: video to the
/// caller, the rest to the side tracks or a player. Times are in seconds.
class PacketRouter {
 public:
  PacketRouter(InputName input, ReaderOptions options, FramePool& pool, Notify notify,
               const std::stop_token& stop);

  /// Another one after `rewind`.
  const Demuxer& demuxer() const { return *demuxer_; }
  const std::shared_ptr<SideTracks>& side_tracks() const { return side_tracks_; }
  /// The container's time at which the frames' clock is 0.
  double origin() const { return clock_.origin(); }
  bool has_times() const;
  bool is_broadcast() const;
  Damage damage() const;

  /// Null at the end, or once a stop is requested.
  AvPacket next_video(const std::stop_token& stop);
  /// Gives a player its sound for a frame of this time, reading ahead if it must.
  void feed_sound(double time, const std::stop_token& stop);
  /// After the last frame: reads the rest of the side tracks, as far as the options want them.
  void finish(const std::stop_token& stop);

  /// Goes to about `time` or earlier, for the sake of what begins at `target`. False if it has not moved.
  bool seek(double time, double target, const std::stop_token& stop);
  /// Opens the input again, which works where seeking does not.
  void rewind(double target, const std::stop_token& stop);
  /// Reads on to `target`, and drops the video before its last key frame. True if there was any.
  bool skip_to(double target, const std::stop_token& stop);

 private:
  bool route_one(const std::stop_token& stop);
  void put_on_clock(AVPacket& packet, const AVStream& stream);
  void restart(double target);
  void open_side_tracks(const std::stop_token& stop);
  void open_sound_feed();
  bool take_in_newcomer(AVPacket& packet, AVStream& stream);
  void ignore_unused_streams();

  const InputName input_;
  const ReaderOptions options_;
  FramePool& pool_;
  const Notify notify_;
  std::unique_ptr<Demuxer> demuxer_;
  PacketClock clock_;
  std::set<int> known_streams_;  ///< The video and its companions.
  LateTracks late_tracks_;
  std::shared_ptr<SideTracks> side_tracks_;
  std::optional<SoundFeed> sound_;
  std::deque<AvPacket> video_;
  std::map<int, double> reached_;  ///< The latest time of each stream.
  std::int64_t forgiven_packets_ = 0;
  bool told_of_renumbering_ = false;
};

}  // namespace reelay
