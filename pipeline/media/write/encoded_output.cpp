#include <fmt/core.h>

#include <cmath>
#include <mutex>
#include <optional>

#include "pipeline/media/libav/frame_notes.hpp"
#include "pipeline/media/mux/join_fragments.hpp"
#include "pipeline/media/tracks/side_writer.hpp"
#include "pipeline/media/tracks/silent_track.hpp"
#include "pipeline/media/write/captions.hpp"
#include "pipeline/media/write/frame_output.hpp"
#include "pipeline/media/write/video_encoder.hpp"

namespace reelay {
namespace {

class EncodedOutput : public FrameOutput {
 public:
  EncodedOutput(const OutputJob& job, const OutputPlan& plan, const Frame& first)
      : job_(job),
        side_tracks_(job.container.is_picture() ? nullptr : job.side_tracks),
        encoder_(
            plan, job.container, job.options, job.frame_rate, first,
            [this](AvPacket packet) { write_video(std::move(packet)); }, job.notify),
        muxer_(job.file != nullptr ? Muxer(job.container, *job.file) : Muxer(job.container, *job.carrier)),
        video_(muxer_.add_stream()),
        origin_(first.time.seconds()) {
    encoder_.describe(video_, first);
    if (side_tracks_ != nullptr) {
      origin_ = side_writer_
                    .emplace(*side_tracks_, muxer_, video_, origin_, job.input_rate, job.options, job.notify)
                    .origin();
    }
    if (job.container.is_sequence() && job.side_tracks != nullptr)
      name_all_as_dropped(job.side_tracks->content(), job.container, job.options, job.notify);
    if (side_writer_ && notes_of(first).captions.log && !encoder_.carries_captions())
      captions_become_text_ = side_writer_->add_caption_track(job.notify);
    if (job.container.is_sent() && muxer_.context().nb_streams == 1 && job.options.audio_codec != "none")
      silence_.emplace(muxer_, job.notify);
    tell_if_profile_is_lost(first);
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

  bool write(const Frame& frame, double seconds) override {
    if (job_.container.is_gif()) return write_at_gif_pace(frame, seconds);
    if (encoder_.counts_frames() && !job_.container.is_picture()) {
      write_in_slot(frame, seconds);
    } else {
      encode(frame, seconds);
    }
    return true;
  }

  void finish(double end) override {
    stop_draining();
    if (latest_) reach_slot(end, *latest_);
    if (captions_.has_waiting_text())
      job_.notify("dropped the last captions: the frames are too few to carry them");
    encoder_.finish();
    if (side_writer_) side_writer_->finish(end);
    muxer_.finish();
    if (muxer_.is_fragmented_file()) join_fragments(muxer_, *job_.file, job_.notify);
    if (muxer_.refused_packets() == 0 || side_tracks_ == nullptr) return;
    side_tracks_->count_bad_packets(muxer_.refused_packets());
    job_.notify(fmt::format("left out sound that {} refused: {}", job_.container.name(), muxer_.refusal()));
  }

 private:
  /// In frames. More than half, so that times which wobble around a half do not repeat and drop in turn.
  static constexpr double slot_tolerance = 0.75;

  /// Delays are hundredths of a second, and browsers take one hundredth for ten.
  bool write_at_gif_pace(Frame frame, double seconds) {
    constexpr std::int64_t shortest_delay = 2;
    constexpr AVRational hundredth{1, 100};
    const std::int64_t due = to_ticks(seconds, hundredth);
    if (next_slot_ > due + 1) {
      if (!std::exchange(told_of_rate_, true))
        job_.notify("a GIF plays at most 50 frames a second, so frames are dropped to keep the length");
      return false;
    }
    const std::int64_t start = std::max(due, next_slot_);
    const double length = frame.time.duration > 0 ? frame.time.length() : 1 / job_.frame_rate.value();
    frame.time = {start, std::max(to_ticks(seconds + length, hundredth) - start, shortest_delay),
                  to_ratio(hundredth)};
    next_slot_ = start + shortest_delay;
    encode(frame, frame.time.seconds());
    return true;
  }

  void write_in_slot(const Frame& frame, double seconds) {
    reach_slot(seconds, latest_ ? *latest_ : frame);
    latest_ = frame;
    latest_->time.duration = 0;
    if (slots_until(seconds) > -slot_tolerance) return fill_slot(*latest_);
    tell_of_even_rate();
  }

  double slots_until(double seconds) const {
    return seconds / av_q2d(encoder_.time_base()) - static_cast<double>(next_slot_);
  }

  void fill_slot(const Frame& frame) { encode(frame, to_seconds(next_slot_++, encoder_.time_base())); }

  /// Passes the slots before this time, with a frame in each if the container has no other way to say a
  /// pause.
  void reach_slot(double seconds, Frame shown) {
    if (slots_until(seconds) <= slot_tolerance) return;
    if (!job_.container.has_fixed_rate() ||
        slots_until(seconds) * av_q2d(encoder_.time_base()) > longest_silence) {
      next_slot_ = to_ticks(seconds, encoder_.time_base());
      return;
    }
    tell_of_even_rate();
    shown.time.duration = 0;
    while (slots_until(seconds) > 0.5) fill_slot(shown);
  }

  void tell_of_even_rate() {
    if (std::exchange(told_of_rate_, true)) return;
    job_.notify(fmt::format(
        "this {} has a steady {:g} frames a second, so frames are repeated or dropped to keep the length",
        job_.container.name(), av_q2d(av_inv_q(encoder_.time_base()))));
  }

  void encode(const Frame& frame, double seconds) {
    captions_.collect(notes_of(frame).captions);
    if (encoder_.carries_captions()) return encoder_.encode(frame, seconds, captions_.take_for_frame());
    if (captions_.has_waiting_text() && !job_.container.is_still() &&
        !std::exchange(told_of_captions_, true)) {
      job_.notify(fmt::format(
          captions_become_text_
              ? fmt::runtime("{} carries no captions, so those of the first channel become subtitles")
              : fmt::runtime("dropped the captions: {} does not carry them"),
          avcodec_get_name(video_.codecpar->codec_id)));
    }
    for (auto triplets = captions_.take_for_frame(); !triplets.empty();
         triplets = captions_.take_for_frame()) {
      const std::scoped_lock lock(muxer_mutex_);
      if (captions_become_text_) side_writer_->write_captions(triplets, seconds);
    }
    encoder_.encode(frame, seconds, {});
  }

  void tell_if_profile_is_lost(const Frame& first) const {
    const AVCodecParameters& video = *video_.codecpar;
    // MP4 and MOV have either the tags or the profile.
    const bool is_tagged =
        video.color_primaries != AVCOL_PRI_UNSPECIFIED && video.color_trc != AVCOL_TRC_UNSPECIFIED;
    const bool is_kept = job_.container.is_quicktime() || video.codec_id == AV_CODEC_ID_PNG ||
                         video.codec_id == AV_CODEC_ID_MJPEG;
    if (notes_of(first).side_data.contains(AV_FRAME_DATA_ICC_PROFILE) && !is_kept && !is_tagged)
      tell_dropped(job_.notify, "the colour profile", job_.container);
  }

  void stop_draining() {
    if (side_tracks_ != nullptr) side_tracks_->set_overflow_drain(nullptr);
  }

  /// The reader is ahead by all the frames in flight, so the side tracks wait for the video's packets.
  void write_video(AvPacket packet) {
    const std::scoped_lock lock(muxer_mutex_);
    const double seconds = to_seconds(packet->dts, encoder_.time_base());
    if (side_writer_) side_writer_->write_until(seconds);
    if (silence_) silence_->write_until(seconds);
    muxer_.write(video_, std::move(packet), encoder_.time_base());
  }

  OutputJob job_;
  SideTracks* side_tracks_;
  VideoEncoder encoder_;
  std::mutex muxer_mutex_;  ///< The reader's thread writes too, when the side tracks overflow.
  Muxer muxer_;
  AVStream& video_;
  std::optional<SideWriter> side_writer_;
  std::optional<SilentTrack> silence_;
  double origin_;

  std::optional<Frame> latest_;  ///< Kept only where frames have slots instead of times.
  std::int64_t next_slot_ = 0;   ///< In a GIF, the next free hundredth of a second.
  CaptionQueue captions_;
  bool captions_become_text_ = false;
  bool told_of_rate_ = false;
  bool told_of_captions_ = false;
};

}  // namespace

std::unique_ptr<FrameOutput> open_encoded_output(const OutputJob& job, const OutputPlan& plan,
                                                 const Frame& first) {
  return std::make_unique<EncodedOutput>(job, plan, first);
}

}  // namespace reelay
