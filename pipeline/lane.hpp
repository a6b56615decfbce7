#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "pipeline/graph_outline.hpp"
#include "pipeline/work.hpp"

namespace reelay {

/// The marks that a lane's work passes at the plan's handovers. Only that kind of lane knows what they are.
struct Handovers {
  virtual ~Handovers() = default;
};

/// A lane's work, recorded once and replayed for each frame.
class LaneGraph {
 public:
  virtual ~LaneGraph() = default;

  /// Gives the graph in use the values of another plan, if that has the same kernels in the same order, and
  /// says whether it did. That spares an edit most of a capture's time.
  virtual bool adopt(const Work& /*work*/) { return false; }
  /// Records what `Lane::run` would do, without doing it. `update` or `instantiate` must follow.
  virtual void capture(const Work& work) = 0;
  /// Gives the graph in use the values of the capture. False if there is none or it has another shape.
  virtual bool update() = 0;
  virtual void instantiate() = 0;
  /// Points the graph at these frames and launches it. The work has the same `Transfers` as at capture.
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
  /// Null on a processor that has one lane.
  virtual std::shared_ptr<Handovers> handovers() { return nullptr; }

  /// While idle, and before a `load`. At each handover, this lane's work then waits until the latest work of
  /// that other lane has got there too. Null if there is no other.
  virtual void follow(const std::shared_ptr<Handovers>& /*previous*/) {}

  /// Starts uploads, passes and downloads.
  virtual void run(const Work& work) = 0;
  /// Null on a processor without graphs.
  virtual LaneGraph* graph() { return nullptr; }

  virtual bool done() = 0;
  virtual void wait() = 0;
  /// Of the work just done. Zero unless the lane is timed.
  virtual Clock::duration device_time() { return {}; }
};

}  // namespace reelay
