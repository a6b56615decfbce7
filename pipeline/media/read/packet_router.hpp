#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "pipeline/media/read/broadcast_scout.hpp"
#include "pipeline/media/read/demuxer.hpp"
#include "pipeline/media/read/packet_clock.hpp"
#include "pipeline/media/read/receiver.hpp"
#include "pipeline/media/read/sound_feed.hpp"
#include "pipeline/media/tracks/side_tracks.hpp"

namespace reelay {

/// The container's time at which picture or sound begins, on one of the video's ticks.
double find_origin(const Demuxer& demuxer);

/// Reads an input's packets, puts them on the frames' clock, and sends each where it belongs: video to the
/// caller, the rest to the side tracks or a player. Times are in seconds.
class PacketRouter {
 public:
  PacketRouter(InputName input, ReaderOptions options, FramePool& pool, Notify notify,
               const std::stop_token& stop, const Resumption* resumption);

  /// Another one after `rewind`.
  const Demuxer& demuxer() const { return *demuxer_; }
  const std::shared_ptr<SideTracks>& side_tracks() const { return side_tracks_; }
  /// The container's time at which the frames' clock is 0.
  double origin() const { return clock_.origin(); }
  /// Where on the frames' clock this connection to a stream begins; otherwise 0.
  double begins_at() const { return begins_at_; }
  bool has_times() const { return demuxer_->has_times(); }
  bool is_broadcast() const;
  Damage damage() const;

  /// For a stream: from now on a thread reads it. Until its end, the demuxer is that thread's alone.
  void start_receiving();
  /// Null before that.
  const Receiver* receiver() const { return receiver_ ? &*receiver_ : nullptr; }
  /// After a stream's end.
  Resumption resumption() const;

  /// Null at the end, or once a stop is requested.
  AvPacket next_video(const std::stop_token& stop);
  /// Gives a player its sound for a frame of this time, reading ahead if it must.
  void feed_sound(double time, const std::stop_token& stop);
  /// After the last frame: reads the rest of the side tracks, as far as the options want them.
  void finish(const std::stop_token& stop);

  /// Goes to about `time` or earlier, for the sake of what begins at `target`. False if it has not moved.
  bool seek(double time, double target, const std::stop_token& stop);
  /// Goes to about where a packet of the video is that came with this position and time, or earlier. False if
  /// it has not moved.
  bool seek_to_packet(std::int64_t position, std::int64_t ticks, const std::stop_token& stop);
  /// Opens the input again, which works where seeking does not.
  void rewind(double target, const std::stop_token& stop);
  /// Reads on to `target`, and drops the video before its last key frame. True if there was any.
  bool skip_to(double target, const std::stop_token& stop);

 private:
  double join_stream(const Resumption* resumption, const std::stop_token& stop);
  Damage demuxer_damage() const;
  Receiver::Arrival receive(const std::stop_token& stop);
  /// Whether the side tracks still lack sound from before the options' end, which may yet come.
  bool awaits_sound();
  bool route_one(const std::stop_token& stop);
  void keep(AvPacket packet, const AVStream& stream);
  void put_on_clock(AVPacket& packet, const AVStream& stream);
  void restart(double target);
  void open_side_tracks(const std::stop_token& stop);
  void rejoin_side_tracks(const std::shared_ptr<SideTracks>& tracks);
  void open_sound_feed();
  bool take_in_newcomer(AVPacket& packet, AVStream& stream);
  void ignore_unused_streams();

  const InputName input_;
  const ReaderOptions options_;
  FramePool& pool_;
  const Notify notify_;
  std::unique_ptr<Demuxer> demuxer_;
  double begins_at_ = 0;
  PacketClock clock_;
  std::set<int> known_streams_;  ///< The video and its companions.
  LateTracks late_tracks_;
  std::shared_ptr<SideTracks> side_tracks_;
  std::map<int, const SideTrack*> kept_;  ///< Their track for each stream that has one.
  std::optional<SoundFeed> sound_;
  std::deque<AvPacket> video_;
  std::map<int, double> reached_;  ///< The latest time of each stream.
  std::int64_t forgiven_packets_ = 0;
  bool told_of_renumbering_ = false;
  std::optional<Receiver> receiver_;  ///< Last, so that its thread ends first.
};

}  // namespace reelay
