#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "pipeline/media/tracks/track_writer.hpp"

namespace reelay {

/// Which channels go into a converted track. Without either, all of one track's.
struct ChannelSource {
  std::optional<int> first_channel;  ///< Only these, as many as the encoder has.
  const SideTrack* right = nullptr;  ///< A second mono track. The job's is then the left one.
};

/// Encoded sound has no gaps, so it stays in step by filling the source's with silence and cutting overlaps.
class SoundConverter : public TrackWriter {
 public:
  /// Gets packets on the output's clock, in samples.
  using Consumer = std::function<void(AvPacket)>;

  /// Throws an input error if the sound cannot be decoded. Tells `notify` if channels have to be mixed down.
  SoundConverter(const TrackJob& job, AvCodec encoder, ChannelSource source, Notify notify);
  ~SoundConverter() override;

  const AVCodecContext& encoder() const { return *encoder_; }
  /// Before the first packet.
  void send_to(Consumer consumer) { consumer_ = std::move(consumer); }
  bool write(AvPacket packet) override;
  void finish() override;

 private:
  struct Input;

  void place(Input& input, const AVFrame& samples, double seconds);
  void add_silence(Input& input, std::int64_t count);
  void encode_waiting(bool to_the_end);
  void encode_block(int count);
  void send(const AVFrame* block);
  void tell_of_mix_down(const SoundShape& source);

  TrackJob job_;
  AvCodec encoder_;
  Notify notify_;  ///< Empty once there is nothing more to tell.
  Consumer consumer_;
  int block_;
  std::vector<std::unique_ptr<Input>> inputs_;
  std::int64_t encoded_until_ = 0;
  bool has_begun_ = false;
};

}  // namespace reelay
