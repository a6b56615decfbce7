#include "library/device_batches.hpp"

#include <algorithm>

#include "library/calls.hpp"

namespace reelay {
namespace {

bool names_a_time(const Step& step) {
  for (std::size_t i = 0; i < step.values.size(); ++i) {
    const Parameter& parameter = step.filter->parameters[i];
    const auto* number = std::get_if<NumberKind>(&parameter.kind);
    if (number != nullptr && number->seconds && step.values[i] != parameter.initial) return true;
  }
  return false;
}

bool depends_on_time(const Chain& chain, const Plan& plan) {
  const auto moves = [](const Segment& segment) { return segment.picture && !segment.picture->still; };
  return plan.has_history() || !plan.states.empty() || std::ranges::any_of(plan.segments, moves) ||
         std::ranges::any_of(chain, names_a_time);
}

}  // namespace

DeviceBatches::Way::Way(ImagePlanner& planner, Backend& backend)
    : pool(backend.device_pool().another()),
      sequencer(planner.make_sequencer(&pool)),
      lane(backend.make_stream_lane()) {}

void DeviceBatches::check_capture(const std::shared_ptr<const Plan>& plan) const {
  if (depends_on_time(planner_.chain(), *plan)) {
    throw Error(Fault::usage,
                "the chain depends on time or on earlier frames, so it cannot be captured in a graph");
  }
  if (plan != way_->plan) {
    throw Error(Fault::usage,
                "before it is captured in a graph, the filter needs an ordinary call with the same shapes");
  }
}

void DeviceBatches::enqueue(const Image& input, const Image& output, CUstream_st* stream) {
  if (overlap(input, output)) throw Error(Fault::usage, "the input and the output overlap in device memory");
  const std::shared_ptr<const Plan> plan = planner_.plan_for(frame_of(input).format);
  if (!way_) way_ = std::make_shared<Way>(planner_, backend_);
  const bool is_kept = std::ranges::count(captured_, way_) > 0;
  if (way_->lane->is_being_captured(stream)) {
    check_capture(plan);
    if (!is_kept) captured_.push_back(way_);
  } else if (plan != way_->plan) {
    if (is_kept) way_ = std::make_shared<Way>(planner_, backend_);
    way_->sequencer.replan(planner_.pictures());
  }
  dropping_on_failure(way_, [&] {
    std::vector<Work> runs;
    for (int i = 0; i < input.shape.count; ++i) {
      for (Work& work : way_->sequencer.take_alone(frame_of(picture_of(input, i)))) {
        work.outputs = {frame_of(picture_of(output, i))};
        runs.push_back(std::move(work));
      }
    }
    way_->lane->run(runs, stream);
    way_->plan = runs.front().plan;
  });
}

}  // namespace reelay
