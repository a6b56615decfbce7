#include "pipeline/one_frame.hpp"

#include "pipeline/scheduler.hpp"
#include "pipeline/sequencer.hpp"

namespace reelay {

Frame filter_one_frame(Backend& backend, const std::shared_ptr<const Plan>& plan, const Frame& frame) {
  Sequencer sequencer(backend, [&](const ChainInput&) { return plan; }, {});
  Scheduler scheduler(backend, 1);
  std::vector<Frame> outputs;
  for (Work& work : sequencer.take_alone(frame)) {
    for (const FrameFormat& format : plan->outputs)
      work.outputs.push_back(backend.host_pool().take_frame(format));
    scheduler.submit(std::move(work), Mode::stream);
    outputs = scheduler.retire();
  }
  return outputs.at(0);
}

}  // namespace reelay
