#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/media/mux/carrier.hpp"
#include "pipeline/media/mux/container_kind.hpp"
#include "pipeline/media/mux/output_file.hpp"

namespace reelay {

/// Writes packets into a container in an `OutputFile`, or hands them to a `Carrier`. For one thread at a
/// time.
class Muxer {
 public:
  /// Of the packets that a stream has been given, in its own ticks.
  struct Times {
    std::int64_t first = AV_NOPTS_VALUE;
    std::int64_t last = AV_NOPTS_VALUE;
    std::int64_t last_duration = 0;
  };

  Muxer(const ContainerKind& kind, OutputFile& file);
  Muxer(const ContainerKind& kind, Carrier& carrier);
  Muxer(const Muxer&) = delete;
  Muxer& operator=(const Muxer&) = delete;

  const ContainerKind& kind() const { return kind_; }
  /// For tags and chapters, before `begin`.
  AVFormatContext& context() { return *context_; }
  /// The first is the video's.
  AVStream& add_stream();
  /// Has MP4 and MOV store tags under any key, as phones do.
  void use_free_tags() { free_tags_ = true; }
  bool uses_free_tags() const { return free_tags_; }
  /// An MP4 or MOV that grows has an index in each fragment, and none for the whole.
  bool is_fragmented_file() const { return kind_.is_quicktime() && file_->grows(); }
  const Times& times(int stream) const { return times_[stream]; }
  /// Those of a fragmented file, in which FFmpeg does not keep their times.
  std::vector<AvPacket> take_subtitles() { return std::move(subtitles_); }

  /// Writes the header. Throws a usage error if the container refuses a stream.
  void begin();
  void write(const AVStream& stream, AvPacket packet, AVRational time_base);
  void finish();
  /// Damaged packets of sound or subtitles, which have been left out.
  std::int64_t refused_packets() const { return refused_packets_; }
  /// Why the first of them was.
  const std::string& refusal() const { return refusal_; }

 private:
  struct Callbacks;

  explicit Muxer(const ContainerKind& kind);

  /// Null writes all that waits to be interleaved.
  void interleave(AVPacket* packet);
  /// Brings a file that grows up to this time.
  void keep_playable(double seconds);
  bool awaits_sound(double seconds) const;
  /// Has the container write what it has gathered.
  void flush();
  /// An error in a callback wins over the code that FFmpeg made of it.
  void check(int result, Fault fault) const;

  const ContainerKind& kind_;
  // One of the two is null.
  OutputFile* file_ = nullptr;
  Carrier* carrier_ = nullptr;
  std::exception_ptr failure_;
  std::int64_t read_position_ = 0;
  std::vector<Times> times_;
  std::optional<double> flushed_at_;  ///< Seconds.
  AvPacket held_frame_;
  std::vector<AvPacket> subtitles_;
  bool free_tags_ = false;
  std::int64_t video_packets_ = 0;
  std::int64_t bytes_since_video_ = 0;
  std::int64_t refused_packets_ = 0;
  std::string refusal_;
  AvIo io_;
  AvIo read_back_;
  AvOutput context_;
};

}  // namespace reelay
