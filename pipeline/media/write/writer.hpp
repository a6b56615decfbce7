#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/error.hpp"
#include "pipeline/endpoints.hpp"
#include "pipeline/media/request/encoder_options.hpp"
#include "pipeline/media/request/names.hpp"

namespace reelay {

class MasterPlaylist;
class SideTracks;

/// What a stream's server has missed.
struct SendingLosses {
  std::int64_t frames = 0;
  std::int64_t interruptions = 0;
};

/// What an output is written as.
struct OutputFacts {
  FrameFormat format;
  std::string container;
  std::string codec;                    ///< The encoder's name.
  std::optional<SendingLosses> losses;  ///< So far, and only of a URL.
  std::int64_t sent_bytes = 0;          ///< Likewise.
};

/// A GPU takes no further encoder for now. The same job may work once another has ended.
class EncoderBusy : public Error {
 public:
  explicit EncoderBusy(const std::string& message) : Error(Fault::runtime, message) {}
};

/// Throws the usage error that a writer would throw for these options. Touches no file.
void check_encoder_options(const OutputName& output, const EncoderOptions& options);

/// The filters that an output needs after the chain, whatever that is.
Chain filters_for_output(const OutputName& output, const EncoderOptions& options);

/// What a writer would make of an offer, with the same notices. Touches no file.
OutputFacts choose_output(const OutputName& output, const EncoderOptions& options, const ChainOutput& offer,
                          const Notify& notify);

/// A sink that tells a job how far it has come. These may be called from any thread.
class JobOutput : public Sink {
 public:
  /// Nothing until a format has been chosen.
  virtual std::optional<OutputFacts> facts() const = 0;
  virtual std::int64_t frames_written() const = 0;
  /// True once `finish` has succeeded.
  virtual bool is_finished() const = 0;
};

/// Encodes frames into a file, a device, a named pipe, standard output, an image sequence, HLS or a stream.
///
/// A file appears under its name only when `finish` has succeeded; a writer that is destroyed before that
/// leaves nothing. A recording has its name from its first frame on, and stays whatever happens. The first
/// frame's format holds to the end. Without side tracks the output begins at the first frame, whatever its
/// time, and a clock that goes back is carried on from where it was.
class MediaWriter : public JobOutput {
 public:
  /// Checks the options and creates the temporary file, so that mistakes show before any work.
  /// `frame_rate` is the input's nominal one. `side_tracks` may be null. `master` is for a size of an HLS
  /// ladder.
  MediaWriter(const OutputName& output, EncoderOptions options, Ratio frame_rate,
              std::shared_ptr<SideTracks> side_tracks, Notify notify,
              std::shared_ptr<MasterPlaylist> master = nullptr);
  ~MediaWriter() override;
  MediaWriter(const MediaWriter&) = delete;
  MediaWriter& operator=(const MediaWriter&) = delete;

  /// True for a picture file such as PNG or JPEG, which takes the first frame and ignores the rest.
  bool is_still() const;
  std::optional<OutputFacts> facts() const override;
  std::int64_t frames_written() const override;
  bool is_finished() const override;

  SinkTraits traits() const override;
  FrameFormat choose_format(const ChainOutput& offer) override;
  /// The frame is in host memory and has the chosen format.
  void write(const Frame& frame) override;
  /// Throws if no frame was written.
  void finish() override;
  void interrupt() noexcept override;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace reelay
