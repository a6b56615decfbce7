#include "pipeline/media/write/writer.hpp"

#include <atomic>
#include <mutex>

#include "pipeline/media/libav/frame_notes.hpp"
#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/mux/encoder_choice.hpp"
#include "pipeline/media/mux/frame_files.hpp"
#include "pipeline/media/mux/segmenter.hpp"
#include "pipeline/media/mux/sender.hpp"
#include "pipeline/media/tracks/side_tracks.hpp"
#include "pipeline/media/tracks/sound_writers.hpp"
#include "pipeline/media/write/encoder_settings.hpp"
#include "pipeline/media/write/frame_output.hpp"
#include "pipeline/media/write/stream_settings.hpp"

namespace reelay {
namespace {

Notify or_silence(Notify notify) {
  return notify ? std::move(notify) : [](const std::string&) {};
}

ContainerKind checked_container(const OutputName& output, const EncoderOptions& options) {
  listen_to_libav();
  ContainerKind container(output, options);
  check_sound_options(container, options);
  const auto try_depth = [&](int depth) {
    const FrameFormat picture{.size = {1920, 1080}, .pixels = PixelFormat::yuv({2, 2}, depth)};
    configure_encoder(choose_video_encoder(container, options, picture), options, AV_PIX_FMT_NONE);
  };
  if (container.is_y4m() &&
      (options.crf || options.bitrate || !options.speed.empty() || !options.options.empty())) {
    throw Error(Fault::usage,
                "y4m is not compressed, so it takes no --crf, --bitrate, --speed or --encoder-option");
  }
  // The default encoder depends on the picture, so an option is wrong only if neither knows it.
  try {
    try_depth(8);
  } catch (const Error& for_shallow) {
    try {
      try_depth(10);
    } catch (const Error&) {
      throw Error(for_shallow);
    }
  }
  return container;
}

Chain filters_for(const ContainerKind& container) {
  return container.is_shown_as_srgb() ? parse_chain("tonemap") : Chain();
}

}  // namespace

void check_encoder_options(const OutputName& output, const EncoderOptions& options) {
  checked_container(output, options);
}

Chain filters_for_output(const OutputName& output, const EncoderOptions& options) {
  return output.is(OutputName::Kind::virtual_camera) ? Chain() : filters_for(ContainerKind(output, options));
}

OutputFacts choose_output(const OutputName& output, const EncoderOptions& options, const ChainOutput& offer,
                          const Notify& notify) {
  return plan_output(checked_container(output, options), options, offer, or_silence(notify)).facts;
}

class MediaWriter::State {
 public:
  State(const OutputName& output, EncoderOptions options, Ratio frame_rate,
        std::shared_ptr<SideTracks> side_tracks, Notify notify, std::shared_ptr<MasterPlaylist> master)
      : container_(checked_container(output, options)),
        options_(with_stream_defaults(std::move(options), container_)),
        side_tracks_(std::move(side_tracks)),
        notify_(or_silence(std::move(notify))),
        input_rate_(frame_rate),
        frame_rate_(frame_rate) {
    if (container_.is_sent()) {
      carrier_ = &sender_.emplace(output, options_.network, notify_);
    } else if (container_.is_hls()) {
      carrier_ = &segmenter_.emplace(output, options_.overwrite, options_.is_recording, std::move(master));
    } else if (container_.is_sequence()) {
      carrier_ = &frame_files_.emplace(output, options_, notify_);
    } else {
      file_.emplace(output, options_.overwrite, options_.is_recording && !is_still());
    }
    if (side_tracks_ && (container_.is_y4m() || container_.is_picture())) side_tracks_->refuse_packets();
  }

  bool is_still() const { return container_.is_still(); }
  Chain own_filters() const { return filters_for(container_); }
  std::int64_t frames_written() const { return frames_; }
  bool is_finished() const { return finished_; }

  void interrupt() {
    file_ ? file_->interrupt() : carrier_->interrupt();
    // The job may go on with its other outputs.
    if (side_tracks_ && sender_) side_tracks_->refuse_packets();
  }

  std::optional<OutputFacts> facts() const {
    const std::scoped_lock lock(plan_mutex_);
    if (!plan_) return std::nullopt;
    OutputFacts facts = plan_->facts;
    if (sender_) {
      facts.losses = {sender_->dropped_frames(), sender_->interruptions()};
      facts.sent_bytes = sender_->sent_bytes();
    }
    return facts;
  }

  /// The first offer decides.
  OutputPlan plan_for(const ChainOutput& offer) {
    const std::scoped_lock lock(plan_mutex_);
    if (plan_) return *plan_;
    plan_ = plan_output(container_, options_, offer, notify_);
    frame_rate_ = offer.rate.applied_to(input_rate_);
    return *plan_;
  }

  void write(const Frame& frame) {
    if (is_still() && frames_ > 0) return;
    if (!output_) open(frame);
    if (frame.format.size != format_.size || frame.format.pixels != format_.pixels ||
        frame.memory == Memory::device) {
      throw Error(Fault::runtime, "a frame for the output is not in its format, or not in host memory");
    }
    double seconds = frame.time.seconds() + shift_;
    if (frames_ > 0 && seconds <= last_start_) {
      shift_ += last_end_ - seconds;
      seconds = last_end_;
    }
    frames_ += output_->write(frame, seconds) ? 1 : 0;
    last_start_ = seconds;
    last_end_ = seconds + (frame.time.duration > 0 ? to_seconds(frame.time.duration, to_av(frame.time.tick))
                                                   : 1 / frame_rate_.value());
  }

  void finish() {
    if (frames_ == 0) throw Error(Fault::input, "there was no frame to write");
    output_->finish(last_end_);
    if (file_) file_->commit();
    finished_ = true;
  }

 private:
  void open(const Frame& first) {
    const OutputPlan plan = plan_for({.format = first.format, .layout_requested = true});
    const OutputJob job{file_ ? &*file_ : nullptr, carrier_, container_, options_, frame_rate_,
                        side_tracks_.get(),        notify_,  input_rate_};
    format_ = plan.facts.format;
    output_ = container_.is_y4m() ? open_y4m_output(job, first) : open_encoded_output(job, plan, first);
    shift_ = -output_->origin();
  }

  const ContainerKind container_;
  const EncoderOptions options_;
  const std::shared_ptr<SideTracks> side_tracks_;
  const Notify notify_;
  // Where it goes: one of the four.
  std::optional<OutputFile> file_;
  std::optional<Sender> sender_;
  std::optional<Segmenter> segmenter_;
  std::optional<FrameFiles> frame_files_;
  Carrier* carrier_ = nullptr;  ///< Any but the first.
  const Ratio input_rate_;

  mutable std::mutex plan_mutex_;
  std::optional<OutputPlan> plan_;
  Ratio frame_rate_;  ///< Changes only as the plan is made.

  FrameFormat format_;
  std::unique_ptr<FrameOutput> output_;
  std::atomic<std::int64_t> frames_ = 0;
  std::atomic<bool> finished_ = false;
  double shift_ = 0;  ///< From the frames' clock to the output's, in seconds.
  double last_start_ = 0;
  double last_end_ = 0;
};

MediaWriter::MediaWriter(const OutputName& output, EncoderOptions options, Ratio frame_rate,
                         std::shared_ptr<SideTracks> side_tracks, Notify notify,
                         std::shared_ptr<MasterPlaylist> master)
    : state_(std::make_unique<State>(output, std::move(options), frame_rate, std::move(side_tracks),
                                     std::move(notify), std::move(master))) {}

MediaWriter::~MediaWriter() = default;

bool MediaWriter::is_still() const { return state_->is_still(); }
std::optional<OutputFacts> MediaWriter::facts() const { return state_->facts(); }
std::int64_t MediaWriter::frames_written() const { return state_->frames_written(); }
bool MediaWriter::is_finished() const { return state_->is_finished(); }
SinkTraits MediaWriter::traits() const { return {.extra = state_->own_filters()}; }
FrameFormat MediaWriter::choose_format(const ChainOutput& offer) {
  return state_->plan_for(offer).facts.format;
}
void MediaWriter::write(const Frame& frame) { state_->write(with_true_notes(frame)); }
void MediaWriter::finish() { state_->finish(); }
void MediaWriter::interrupt() noexcept { state_->interrupt(); }

}  // namespace reelay
