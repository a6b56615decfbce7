#pragma once

#include <atomic>
#include <deque>
#include <vector>

#include "pipeline/frame_pool.hpp"
#include "pipeline/media/read/container_input.hpp"
#include "pipeline/media/read/reader.hpp"
#include "pipeline/media/read/y4m_packets.hpp"
#include "pipeline/media/tracks/track_choice.hpp"

namespace reelay {

/// Gives a container's packets, finds its real video, and notices damage and an early end.
class Demuxer {
 public:
  /// Raw pictures are read into buffers from `pool`. Throws an input error if there is no video.
  Demuxer(const InputName& input, const ReaderOptions& options, FramePool& pool, const std::stop_token& stop);

  const ContainerInput& container() const { return container_; }
  AVStream& video() const { return *video_; }
  /// The video's parameters before a decoder has replaced the container's colour tags.
  const AVCodecParameters& declared_video() const;
  const Companions& companions() const { return companions_; }
  const Programs& programs() const { return programs_; }
  /// Seconds.
  std::optional<double> claimed_duration() const;
  /// A URL without a known length.
  bool is_still() const { return is_still_; }
  bool is_live() const { return is_live_; }
  Delivery delivery() const { return delivery_; }
  /// Whether the packets' times come from the input, and are not made up.
  bool has_times() const { return has_times_; }

  /// For a stream: drops what comes before its first key frame, and gives the container's time for that in
  /// seconds. Key frames in the minute up to `seen_until` are passed over too.
  std::optional<double> join_at_key_frame(std::optional<double> seen_until, const std::stop_token& stop);

  /// Null at the end, or once a stop is requested. A renumbered stream's packets have the index that it began
  /// with.
  AvPacket read(const std::stop_token& stop);

  /// To a key frame at or before this time of the video stream, if the container can. If not, the place is
  /// lost.
  bool seek(std::int64_t time, const std::stop_token& stop);
  /// For a broadcast, whose packets can be found from any byte.
  void seek_to_byte(std::int64_t position);
  /// What made the network end the input, if it did.
  const std::string& network_failure() const { return network_failure_; }
  /// Whether this is an MP4 on a pipe, whose pictures had gone by when its index came.
  bool index_came_too_late() const { return index_came_too_late_; }
  Damage damage() const;

 private:
  void hear(const LogLine& line);
  void study_streams();
  void judge_liveness(const InputName& input);
  void choose_video(const TrackChoice& choice, const std::stop_token& stop);
  int read_from_container(AVPacket& packet);
  void forget_place();
  AvPacket read_packet(const std::stop_token& stop);

  void note_packet(const AVPacket& packet);
  void note_end();

  std::atomic<bool> logged_early_end_ = false;
  std::atomic<std::int64_t> logged_errors_ = 0;
  std::atomic<bool> awaits_last_chunk_ = false;
  LogTap tap_;
  ContainerInput container_;
  Programs programs_;
  Companions companions_;
  std::optional<Y4mPackets> y4m_;
  const bool is_still_;
  bool is_one_piped_picture_ = false;
  std::vector<AvParameters> declared_;
  AVStream* video_ = nullptr;
  std::deque<AvPacket> ahead_;
  std::deque<AvPacket> joined_;  ///< What `join_at_key_frame` has read, and `read` gives once more.

  bool is_live_ = false;
  Delivery delivery_ = Delivery::on_demand;
  bool has_times_ = true;
  bool index_came_too_late_ = false;
  /// Packets until a transport stream's break counts as damage; 0 without a break.
  int break_countdown_ = 0;
  std::int64_t last_position_ = -1;
  std::int64_t studied_until_ = 0;
  std::int64_t errors_while_studying_ = 0;
  std::int64_t bad_packets_ = 0;
  std::int64_t retries_at_end_ = 0;
  bool last_was_bad_ = false;
  bool ended_ = false;
  bool ended_early_ = false;
  std::string network_failure_;
};

}  // namespace reelay
