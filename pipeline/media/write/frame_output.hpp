#pragma once

#include <memory>

#include "pipeline/media/mux/carrier.hpp"
#include "pipeline/media/mux/output_file.hpp"
#include "pipeline/media/write/output_plan.hpp"

namespace reelay {

/// Turns frames into the bytes of one kind of file.
class FrameOutput {
 public:
  virtual ~FrameOutput() = default;
  /// The time on the frames' clock that is 0 in the output.
  virtual double origin() const = 0;
  /// `seconds` is the frame's time in the output, and rises. False if the frame is left out.
  virtual bool write(const Frame& frame, double seconds) = 0;
  /// `end` is where the last frame ends.
  virtual void finish(double end) = 0;
};

/// What an output is made from. All of it must outlive the output.
struct OutputJob {
  OutputFile* file;  ///< Null unless the container is one file,
  Carrier* carrier;  ///< and this otherwise.
  const ContainerKind& container;
  const EncoderOptions& options;
  Ratio frame_rate;
  SideTracks* side_tracks;  ///< May be null.
  const Notify& notify;
  Ratio input_rate;  ///< Before the filters, which may change it.
};

/// Writes the frames' planes as they lie, with no copy.
std::unique_ptr<FrameOutput> open_y4m_output(const OutputJob& job, const Frame& first);
std::unique_ptr<FrameOutput> open_encoded_output(const OutputJob& job, const OutputPlan& plan,
                                                 const Frame& first);

}  // namespace reelay
