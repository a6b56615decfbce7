#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "pipeline/outlet.hpp"
#include "pipeline/pipeline.hpp"
#include "pipeline/scheduler.hpp"
#include "pipeline/sequencer.hpp"

namespace reelay {

/// The engine thread's part of a pipeline: it plans when something has changed, submits runs when they are
/// due, and hands the results to the outlets.
class Engine {
 public:
  using Outlets = std::vector<std::shared_ptr<Outlet>>;

  Engine(Backend& backend, const Source& source, Settings settings, Notify notify);

  void set_settings(const Settings& settings);
  /// Outlets that are no longer listed get their frames in flight and are closed.
  void set_outlets(Outlets outlets);

  bool idle() const { return scheduler_.empty(); }
  /// While `submit_next` has nothing to do.
  void push(Frame frame);

  /// No more frames come.
  void end_input(bool cut) { sequencer_.end(cut); }

  /// Submits one run, if the frames at hand allow any. `stop` ends a wait for its time or for a picture.
  bool submit_next(const std::stop_token& stop);

  /// Waits for the oldest frame in flight and hands it on.
  void deliver_oldest();
  /// Hands on what is finished, and waits only if no lane is free.
  void deliver_finished();

  /// All but `dropped` and `source_wait`, which the engine does not see.
  PipelineStats stats() const;

 private:
  std::shared_ptr<const Plan> plan_for(const ChainInput& input);
  Clock::duration time_until_due(const FrameTime& time) const;
  void deliver_all();

  Backend& backend_;
  bool in_real_time_;
  Settings settings_;
  Notify notify_;
  Outlets outlets_;
  Sequencer sequencer_;
  Scheduler scheduler_;
  Frame newest_;  ///< From the source, without its pixels.
  std::set<std::string> notes_told_;
  PipelineStats stats_;
};

}  // namespace reelay
