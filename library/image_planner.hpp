#pragma once

#include <memory>
#include <set>
#include <string>

#include "base/error.hpp"
#include "pipeline/plan/planner.hpp"
#include "pipeline/sequencer.hpp"

namespace reelay {

/// A chain, and its plan for the latest format. The plan's one output fits a `cv::Mat`.
class MatPlanner {
 public:
  /// Opens the chain's pictures. `notify` hears each distinct note of the plans once.
  MatPlanner(Chain chain, std::shared_ptr<Backend> backend, Notify notify);

  /// These two throw as `make_plan` does.
  std::shared_ptr<const Plan> plan_for(const ChainInput& input);
  std::shared_ptr<const Plan> plan_for(const FrameFormat& format);

  /// Throws, and changes nothing, if a picture fails or the chain cannot apply to `waiting`, which may be
  /// null. Says whether the chain is new.
  bool set_chain(Chain chain, const FrameFormat* waiting);

  const Pictures& pictures() const { return pictures_; }

  /// One that gets its plans here, and so must not outlive this.
  Sequencer make_sequencer(FramePool* pool = nullptr);

 private:
  void replan(const Chain& chain, const ChainInput& input);

  Chain chain_;
  std::shared_ptr<Backend> backend_;
  Notify notify_;
  Pictures pictures_;
  std::shared_ptr<const Plan> plan_;
  std::set<std::string> notes_told_;
};

}  // namespace reelay
