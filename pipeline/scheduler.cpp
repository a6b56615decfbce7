#include "pipeline/scheduler.hpp"

#include <algorithm>
#include <utility>

namespace reelay {
namespace {

bool is_in(const std::vector<Memory>& memories, const Work& work) {
  return !memories.empty() && memories[0] == work.input.memory &&
         std::ranges::equal(std::span(memories).subspan(1), work.outputs, {}, {}, &Frame::memory);
}

}  // namespace

Scheduler::Scheduler(Backend& backend, int lanes, bool timed) : backend_(backend), timed_(timed) {
  set_lanes(lanes);
}

void Scheduler::set_lanes(int lanes) {
  slots_.resize(backend_.cuda_device() ? lanes : 1);
  for (Slot& slot : slots_) {
    if (!slot.lane) slot.lane = backend_.make_lane(timed_);
  }
  oldest_ = 0;
}

void Scheduler::submit(const std::shared_ptr<const Plan>& plan, Mode mode, Work work) {
  Slot& slot = slots_[(oldest_ + in_flight_) % slots_.size()];
  slot.work = std::move(work);
  const Clock::time_point submitted = Clock::now();
  if (slot.plan != plan) {
    slot.lane->load(plan);
    slot.plan = plan;
    slot.captured.clear();
  }
  LaneGraph* graph = mode == Mode::graph ? slot.lane->graph() : nullptr;
  if (graph != nullptr && !is_in(slot.captured, slot.work)) refresh_graph(slot, *graph);

  const Clock::time_point launching = Clock::now();
  if (graph != nullptr) {
    graph->replay(slot.work);
  } else {
    slot.lane->run(slot.work);
  }
  slot.trace = {graph != nullptr ? Mode::graph : Mode::stream, submitted, Clock::now() - launching};
  (graph != nullptr ? stats_.graph_launches : stats_.stream_launches).add(slot.trace.submit_cost);
  ++in_flight_;
}

void Scheduler::refresh_graph(Slot& slot, LaneGraph& graph) {
  const Clock::time_point start = Clock::now();
  graph.capture(slot.work);
  const Clock::time_point captured = Clock::now();
  stats_.captures.add(captured - start);
  const bool updated = graph.update();
  if (!updated) graph.instantiate();
  (updated ? stats_.graph_updates : stats_.instantiations).add(Clock::now() - captured);

  slot.captured = {slot.work.input.memory};
  for (const Frame& output : slot.work.outputs) slot.captured.push_back(output.memory);
}

bool Scheduler::can_retire() { return !empty() && slots_[oldest_].lane->done(); }

std::vector<Frame> Scheduler::retire() {
  Slot& slot = slots_[oldest_];
  slot.lane->wait();
  slot.trace.finished = Clock::now();
  slot.trace.device_time = slot.lane->device_time();
  oldest_ = (oldest_ + 1) % slots_.size();
  --in_flight_;

  Work work = std::exchange(slot.work, {});
  for (Frame& output : work.outputs) {
    output.time = work.input.time;
    output.extras = work.input.extras;
    output.trace = slot.trace;
  }
  return std::move(work.outputs);
}

GraphOutline Scheduler::graph() const {
  const LaneGraph* graph = slots_[0].lane->graph();
  return graph != nullptr ? graph->outline() : GraphOutline{};
}

}  // namespace reelay
