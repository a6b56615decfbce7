#pragma once

#include <memory>
#include <set>
#include <string>

#include "base/error.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay {

/// A chain, and its plan for the latest format. The plan's one output fits a `cv::Mat`.
class MatPlanner {
 public:
  /// `notify` hears each distinct note of the plans once.
  MatPlanner(Chain chain, Notify notify) : chain_(std::move(chain)), notify_(std::move(notify)) {}

  /// Throws as `make_plan` does.
  std::shared_ptr<const Plan> plan_for(const FrameFormat& input);
  /// Throws, and changes nothing, if the chain cannot apply to `waiting`, which may be null.
  void set_chain(Chain chain, const FrameFormat* waiting);

 private:
  void replan(const Chain& chain, const FrameFormat& input);

  Chain chain_;
  Notify notify_;
  std::shared_ptr<const Plan> plan_;
  std::set<std::string> notes_told_;
};

}  // namespace reelay
