#include <utility>
#include <vector>

#include "pipeline/media/tracks/track_writer.hpp"

namespace reelay {
namespace {

class SubtitleCopier : public TrackWriter {
 public:
  explicit SubtitleCopier(const TrackJob& job) : job_(job), stream_(job.add_copied_stream()) {}

  bool write(AvPacket packet) override {
    const AVRational tick = job_.track.time_base;
    if (packet->pts != AV_NOPTS_VALUE && packet->pts < to_ticks(job_.span.origin, tick) &&
        shows_until_replaced(*job_.track.parameters, *packet)) {
      remember(std::move(packet));
      return true;
    }
    reach_origin();
    if (fit_subtitle(*packet, tick, job_.span)) put(std::move(packet));
    return true;
  }

  void reach_origin() override {
    for (AvPacket& packet : std::exchange(showing_, {})) {
      packet->pts = 0;
      if (!is_blank_) put(std::move(packet));
    }
  }

 private:
  /// A Blu-ray subtitle builds on all since its last fresh start. Any other stands alone.
  void remember(AvPacket packet) {
    constexpr int composition_segment = 0x16;
    constexpr int state_byte = 10;
    constexpr int object_count_byte = 13;
    constexpr std::size_t most_packets = 1000;
    const bool is_blu_ray = job_.track.parameters->codec_id == AV_CODEC_ID_HDMV_PGS_SUBTITLE;
    const bool composes =
        is_blu_ray && packet->size > object_count_byte && packet->data[0] == composition_segment;
    if (composes) is_blank_ = packet->data[object_count_byte] == 0;
    if (!is_blu_ray || (composes && packet->data[state_byte] != 0) || showing_.size() == most_packets)
      showing_.clear();
    showing_.push_back(std::move(packet));
  }

  void put(AvPacket packet) {
    packet->dts = packet->pts;
    job_.muxer.write(stream_, std::move(packet), job_.track.time_base);
  }

  TrackJob job_;
  AVStream& stream_;
  std::vector<AvPacket> showing_;  ///< What is on screen where the output begins.
  bool is_blank_ = false;
};

}  // namespace

std::unique_ptr<TrackWriter> copy_track(const TrackJob& job) { return std::make_unique<SubtitleCopier>(job); }

}  // namespace reelay
