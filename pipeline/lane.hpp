#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "pipeline/bound_job.hpp"
#include "pipeline/frame.hpp"
#include "pipeline/graph_outline.hpp"

struct CUstream_st;

namespace reelay {

/// A frame around the one being made, in the back end's `device_pool` or, without a GPU, anywhere.
struct Neighbour {
  Frame frame;
  FramePosition position;
};

/// One frame, and the frames that a plan makes of it.
struct Work {
  Frame input;
  std::vector<Frame> outputs;
  FramePosition position;
  std::vector<Neighbour> neighbours;  ///< One for each of the plan's `input_fields` after the first.

  /// Replaces the contents of `inputs`, so that its memory is reused.
  void list_inputs(std::vector<PlanInput>& inputs) const {
    inputs.assign(1, {input.view, position, input.time.seconds()});
    for (const auto& [frame, its_position] : neighbours)
      inputs.push_back({frame.view, its_position, frame.time.seconds()});
  }
};

/// The kinds of memory that a work's frames are in, which decide what has to be copied.
class FrameMemories {
 public:
  /// Matches no work.
  FrameMemories() = default;
  explicit FrameMemories(const Work& work) : kinds_{work.input.memory} {
    for (const Frame& output : work.outputs) kinds_.push_back(output.memory);
  }

  bool match(const Work& work) const {
    return !kinds_.empty() && kinds_[0] == work.input.memory &&
           std::ranges::equal(std::span(kinds_).subspan(1), work.outputs, {}, {}, &Frame::memory);
  }

 private:
  std::vector<Memory> kinds_;
};

/// A lane's work, recorded once and replayed for each frame.
class LaneGraph {
 public:
  virtual ~LaneGraph() = default;

  /// Records what `Lane::run` would do, without doing it. `update` or `instantiate` must follow.
  virtual void capture(const Work& work) = 0;
  /// Gives the graph in use the values of the capture. False if there is none or it has another shape.
  virtual bool update() = 0;
  virtual void instantiate() = 0;
  /// Points the graph at these frames and launches it. They must be in the same kinds of memory as at
  /// capture.
  virtual void replay(const Work& work) = 0;
  /// Of the graph in use. Empty if there is none, or the lane has since run work of another shape.
  virtual GraphOutline outline() const = 0;
  /// Measures the device memory that the graph in use takes, which may last a second. While idle.
  virtual std::size_t measure_bytes() = 0;
};

/// What one frame in flight needs. A lane decides nothing: the scheduler does, from one thread.
/// The frames of a `Work` must live until the lane is done or destroyed. A lane that has thrown is only fit
/// to be destroyed.
class Lane {
 public:
  /// Waits for work in flight.
  virtual ~Lane() = default;

  /// While idle. A graph captured before this is stale.
  virtual void load(std::shared_ptr<const Plan> plan) = 0;
  /// Starts upload, passes and download.
  virtual void run(const Work& work) = 0;
  /// Runs device frames after all that is in a caller's CUDA stream, and before all that is put there later.
  /// It does not wait, and the lane need not be idle. Only a GPU's lane has it.
  virtual void run_within(CUstream_st* /*stream*/, const Work& /*work*/) {
    throw Error(Fault::usage, "device memory needs a GPU, and the filters run on the CPU");
  }
  /// Null on a processor without graphs.
  virtual LaneGraph* graph() { return nullptr; }

  virtual bool done() = 0;
  virtual void wait() = 0;
  /// Of the work just done. Zero unless the lane is timed.
  virtual Clock::duration device_time() { return {}; }
};

}  // namespace reelay
