#pragma once

#include <memory>
#include <vector>

#include "pipeline/backend.hpp"
#include "pipeline/lane.hpp"
#include "pipeline/stats.hpp"

namespace reelay {

/// A ring of lanes, and every decision about them: frames leave in the order they came, only idle lanes
/// change, each lane follows the one before it through the handovers, and a graph is replayed, updated or
/// rebuilt. It has no thread of its own and serves one.
class Scheduler {
 public:
  /// Without a GPU there is one lane, however many are asked for.
  Scheduler(Backend& backend, int lanes, bool timed = false);

  /// While empty.
  void set_lanes(int lanes);
  int lanes() const { return static_cast<int>(slots_.size()); }
  bool empty() const { return in_flight_ == 0; }
  bool full() const { return in_flight_ == slots_.size(); }

  /// While not full.
  void submit(Work work, Mode mode);
  /// Whether `retire` would return at once.
  bool can_retire();
  /// While not empty. Waits for the oldest work and returns its outputs, of which it has none unless it
  /// delivers.
  std::vector<Frame> retire();

  const SubmitStats& stats() const { return stats_; }
  const Sightings& sightings() const { return sightings_; }
  /// The first lane's. Null without a GPU.
  LaneGraph* graph() const { return slots_[0].lane->graph(); }

 private:
  struct Slot {
    Work work;  // Declared before the lane, so that the frames outlive its last copy.
    std::unique_ptr<Lane> lane;
    std::shared_ptr<const Plan> plan;
    Transfers captured;  ///< Matches nothing while there is no graph for `plan`.
    FrameTrace trace;
  };

  void refresh_graph(Slot& slot, LaneGraph& graph);

  Backend& backend_;
  bool timed_;
  std::vector<Slot> slots_;
  std::size_t oldest_ = 0;
  std::size_t in_flight_ = 0;
  SubmitStats stats_;
  Sightings sightings_;
};

}  // namespace reelay
