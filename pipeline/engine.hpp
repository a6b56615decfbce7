#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "pipeline/frame_window.hpp"
#include "pipeline/outlet.hpp"
#include "pipeline/pipeline.hpp"
#include "pipeline/scheduler.hpp"

namespace reelay {

/// The engine thread's part of a pipeline: it plans when something has changed, submits frames, and hands the
/// results to the outlets.
class Engine {
 public:
  using Outlets = std::vector<std::shared_ptr<Outlet>>;

  Engine(Backend& backend, Settings settings, Notify notify);

  void set_settings(const Settings& settings);
  /// Outlets that are no longer listed get their frames in flight and are closed.
  void set_outlets(Outlets outlets);

  bool idle() const { return scheduler_.empty(); }
  /// A frame waits here if the plan reads the ones after it.
  void submit(Frame frame);
  /// Submits what was waiting, since no more frames come.
  void end_input();
  /// Waits for the oldest frame in flight and hands it on.
  void deliver_oldest();
  /// Hands on what is finished, and waits only if no lane is free.
  void deliver_finished();

  /// All but `dropped` and `source_wait`, which the engine does not see.
  PipelineStats stats() const;

 private:
  void submit_ready();
  void deliver_all();
  void replan(const FrameFormat& input);

  Backend& backend_;
  Settings settings_;
  Notify notify_;
  Outlets outlets_;
  FrameWindow window_;
  Scheduler scheduler_;
  std::shared_ptr<const Plan> plan_;  ///< Null when it has to be made again.
  std::set<std::string> notes_told_;
  PipelineStats stats_;
};

}  // namespace reelay
