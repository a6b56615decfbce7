#include "library/mat_planner.hpp"

#include "library/mats.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

std::shared_ptr<const Plan> MatPlanner::plan_for(const FrameFormat& input) {
  if (!plan_ || plan_->input != input) replan(chain_, input);
  return plan_;
}

void MatPlanner::set_chain(Chain chain, const FrameFormat* waiting) {
  if (chain == chain_) return;
  if (waiting != nullptr) {
    replan(chain, *waiting);
  } else {
    plan_.reset();
  }
  chain_ = std::move(chain);
}

void MatPlanner::replan(const Chain& chain, const FrameFormat& input) {
  // This costs no pass. It keeps grey and YUV that the chain makes of BGR from losing codes on the way.
  Chain steps = parse_chain("color=range=full");
  steps.insert(steps.end(), chain.begin(), chain.end());
  plan_ = make_plan(steps, input, {{.choose_format = mat_format}});
  for (const std::string& note : plan_->notes) {
    if (notes_told_.insert(note).second && notify_) notify_(note);
  }
}

}  // namespace reelay
