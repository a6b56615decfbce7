#include "library/mat_planner.hpp"

#include "library/mats.hpp"
#include "pipeline/media/job/open_pictures.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

namespace {

ChainInput input_of(const FrameFormat& format, const Pictures& pictures) {
  ChainInput input(format);
  input.pictures = facts_of(pictures);
  return input;
}

}  // namespace

MatPlanner::MatPlanner(Chain chain, std::shared_ptr<Backend> backend, Notify notify)
    : chain_(std::move(chain)),
      backend_(std::move(backend)),
      notify_(std::move(notify)),
      pictures_(open_pictures(chain_, backend_, {.notify = notify_})) {}

std::shared_ptr<const Plan> MatPlanner::plan_for(const ChainInput& input) {
  if (!plan_ || plan_->input != input) replan(chain_, input);
  return plan_;
}

std::shared_ptr<const Plan> MatPlanner::plan_for(const FrameFormat& format) {
  return plan_for(input_of(format, pictures_));
}

bool MatPlanner::set_chain(Chain chain, const FrameFormat* waiting) {
  if (chain == chain_) return false;
  Pictures pictures = open_pictures(chain, backend_, {.notify = notify_, .already_open = pictures_});
  if (waiting != nullptr) {
    replan(chain, input_of(*waiting, pictures));
  } else {
    plan_.reset();
  }
  chain_ = std::move(chain);
  pictures_ = std::move(pictures);
  return true;
}

Sequencer MatPlanner::make_sequencer(FramePool* pool) {
  Sequencer sequencer(*backend_, [this](const ChainInput& input) { return plan_for(input); }, {.pool = pool});
  sequencer.replan(pictures_);
  return sequencer;
}

void MatPlanner::replan(const Chain& chain, const ChainInput& input) {
  // This costs no pass. It keeps grey and YUV that the chain makes of BGR from losing codes on the way.
  Chain steps = parse_chain("color=range=full");
  steps.insert(steps.end(), chain.begin(), chain.end());
  plan_ = make_plan(steps, input, {{.choose_format = mat_format}});
  for (const std::string& note : plan_->notes) {
    if (notes_told_.insert(note).second && notify_) notify_(note);
  }
}

}  // namespace reelay
