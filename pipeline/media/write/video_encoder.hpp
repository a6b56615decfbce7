#pragma once

#include <functional>
#include <map>

#include "pipeline/frame.hpp"
#include "pipeline/media/libav/pixel_formats.hpp"
#include "pipeline/media/write/output_plan.hpp"

namespace reelay {

/// Frames in, packets out. The encoder reads the frames where they are, unless its pixel format is rare.
class VideoEncoder {
 public:
  using Consumer = std::function<void(AvPacket)>;

  /// `first` gives the clock's tick and any HDR data. Throws a usage error if the encoder refuses.
  VideoEncoder(const OutputPlan& plan, const ContainerKind& container, const EncoderOptions& options,
               Ratio frame_rate, const Frame& first, Consumer consumer);

  /// Fills in a stream for the packets.
  void describe(AVStream& stream, const Frame& first) const;
  /// Of the packets' times.
  AVRational time_base() const { return codec_->time_base; }
  /// `seconds` is the frame's time in the output.
  void encode(const Frame& frame, double seconds);
  void finish() { send(nullptr); }

 private:
  AvFrame wrap(const Frame& frame);
  void send(const AVFrame* picture);

  AvCodec codec_;
  bool is_quicktime_;
  Consumer consumer_;
  Repacker repacker_;
  std::int64_t last_time_ = -1;
  std::map<std::int64_t, std::int64_t> durations_;  ///< By time, until the packet comes out without one.
};

}  // namespace reelay
