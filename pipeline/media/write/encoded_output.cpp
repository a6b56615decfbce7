#include <cmath>
#include <mutex>
#include <optional>

#include "pipeline/media/tracks/side_writer.hpp"
#include "pipeline/media/write/frame_output.hpp"
#include "pipeline/media/write/video_encoder.hpp"

namespace reelay {
namespace {

class EncodedOutput : public FrameOutput {
 public:
  EncodedOutput(const OutputJob& job, const OutputPlan& plan, const Frame& first)
      : side_tracks_(job.container.is_still() ? nullptr : job.side_tracks),
        encoder_(plan, job.container, job.options, job.frame_rate, first,
                 [this](AvPacket packet) { write_video(std::move(packet)); }),
        muxer_(job.container, job.file),
        video_(muxer_.add_stream()),
        origin_(first.time.seconds()) {
    encoder_.describe(video_, first);
    if (side_tracks_ != nullptr) {
      origin_ = side_writer_
                    .emplace(*side_tracks_, muxer_, video_, origin_, job.input_rate, job.options, job.notify)
                    .origin();
    }
    muxer_.begin();
    if (side_tracks_ == nullptr) return;
    side_tracks_->set_overflow_drain([this] {
      const std::scoped_lock lock(muxer_mutex_);
      side_writer_->write_until(INFINITY);
    });
  }

  ~EncodedOutput() override { stop_draining(); }
  EncodedOutput(const EncodedOutput&) = delete;
  EncodedOutput& operator=(const EncodedOutput&) = delete;

  double origin() const override { return origin_; }
  void write(const Frame& frame, double seconds) override { encoder_.encode(frame, seconds); }

  void finish(double end) override {
    stop_draining();
    encoder_.finish();
    if (side_writer_) side_writer_->finish(end);
    muxer_.finish();
  }

 private:
  void stop_draining() {
    if (side_tracks_ != nullptr) side_tracks_->set_overflow_drain(nullptr);
  }

  /// The reader is ahead by all the frames in flight, so the side tracks wait for the video's packets.
  void write_video(AvPacket packet) {
    const std::scoped_lock lock(muxer_mutex_);
    if (side_writer_) side_writer_->write_until(to_seconds(packet->dts, encoder_.time_base()));
    muxer_.write(video_, std::move(packet), encoder_.time_base());
  }

  SideTracks* side_tracks_;
  VideoEncoder encoder_;
  std::mutex muxer_mutex_;  ///< The reader's thread writes too, when the side tracks overflow.
  Muxer muxer_;
  AVStream& video_;
  std::optional<SideWriter> side_writer_;
  double origin_;
};

}  // namespace

std::unique_ptr<FrameOutput> open_encoded_output(const OutputJob& job, const OutputPlan& plan,
                                                 const Frame& first) {
  return std::make_unique<EncodedOutput>(job, plan, first);
}

}  // namespace reelay
