#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "pipeline/frame.hpp"
#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/libav/pixel_formats.hpp"
#include "pipeline/media/write/clip_palette.hpp"
#include "pipeline/media/write/output_plan.hpp"

namespace reelay {

/// Frames in, packets out. The encoder reads the frames where they are, unless its pixel format is rare.
class VideoEncoder {
 public:
  using Consumer = std::function<void(AvPacket)>;

  /// `first` gives the clock's tick and any HDR data. Throws a usage error if the encoder refuses.
  VideoEncoder(const OutputPlan& plan, const ContainerKind& container, const EncoderOptions& options,
               Ratio frame_rate, const Frame& first, Consumer consumer, Notify notify);

  /// Fills in a stream for the packets.
  void describe(AVStream& stream, const Frame& first) const;
  /// Of the packets' times.
  AVRational time_base() const { return codec_->time_base; }
  /// Whether that is a whole frame, so that frames can have no times between.
  bool counts_frames() const { return av_cmp_q(codec_->time_base, av_inv_q(codec_->framerate)) == 0; }
  bool carries_captions() const;
  /// `seconds` is the frame's time in the output. `captions` are for an encoder that carries them.
  void encode(const Frame& frame, double seconds, std::span<const std::uint8_t> captions);
  void finish();

 private:
  AvFrame wrap(const Frame& frame);
  void send(const AVFrame* picture);

  Notify notify_;
  /// What the encoder says while it is opened, which may be the cause of a refusal.
  std::optional<std::vector<std::string>> early_warnings_{std::in_place};
  EncoderWarnings warnings_;
  AvCodec codec_;
  bool is_quicktime_;
  bool places_key_frames_ = false;
  Consumer consumer_;
  Repacker repacker_;
  std::optional<ClipPalette> palette_;  ///< With it, all packets come at the end.
  std::int64_t last_time_ = -1;
  std::map<std::int64_t, std::int64_t> durations_;  ///< By time, until the packet comes out without one.
  /// By time, for an encoder that does not know them, until its packet comes.
  std::map<std::int64_t, std::vector<std::uint8_t>> captions_;
  /// The times of the frames so far, for an encoder whose decoding times are wrong.
  std::optional<std::deque<std::int64_t>> decoding_times_;
};

}  // namespace reelay
