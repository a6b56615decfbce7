#include "pipeline/scheduler.hpp"

#include <utility>

#include "base/assert.hpp"

namespace reelay {
namespace {

void add_sightings(const Work& done, Sightings& totals) {
  bool looked = false;
  bool found = false;
  for (std::size_t i = 0; i < done.ports.size(); ++i) {
    const std::byte* faces = done.ports[i].view.data[0];
    if (done.plan->ports[i].kind != Port::Kind::sighting || faces == nullptr) continue;
    looked = true;
    found = found || *reinterpret_cast<const int*>(faces) > 0;
  }
  totals.frames += looked ? 1 : 0;
  totals.with_faces += found ? 1 : 0;
}

}  // namespace

Scheduler::Scheduler(Backend& backend, int lanes, bool timed) : backend_(backend), timed_(timed) {
  set_lanes(lanes);
}

void Scheduler::set_lanes(int lanes) {
  REELAY_ASSERT(empty());
  slots_.resize(backend_.cuda_device() ? lanes : 1);
  for (Slot& slot : slots_) {
    if (!slot.lane) slot.lane = backend_.make_lane(timed_);
  }
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[(i + 1) % slots_.size()];
    slot.lane->follow(slots_.size() > 1 ? slots_[i].lane->handovers() : nullptr);
    slot.plan.reset();
  }
  oldest_ = 0;
}

void Scheduler::submit(Work work, Mode mode) {
  REELAY_ASSERT(!full() && work.outputs.size() == work.plan->outputs.size());
  for (std::size_t i = 0; work.after_all && i < in_flight_; ++i)
    slots_[(oldest_ + i) % slots_.size()].lane->wait();
  Slot& slot = slots_[(oldest_ + in_flight_) % slots_.size()];
  slot.work = std::move(work);
  const Clock::time_point submitted = Clock::now();
  if (slot.plan != slot.work.plan) {
    slot.lane->load(slot.work.plan);
    slot.plan = slot.work.plan;
    slot.captured = {};
  }
  LaneGraph* graph = mode == Mode::graph ? slot.lane->graph() : nullptr;
  if (graph != nullptr && !slot.captured.match(slot.work)) refresh_graph(slot, *graph);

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
  Clock::time_point start = Clock::now();
  bool updated = graph.adopt(slot.work);
  if (!updated) {
    graph.capture(slot.work);
    const Clock::time_point captured = Clock::now();
    stats_.captures.add(captured - std::exchange(start, captured));
    updated = graph.update();
  }
  if (!updated) graph.instantiate();
  (updated ? stats_.graph_updates : stats_.instantiations).add(Clock::now() - start);
  slot.captured = Transfers(slot.work);
}

bool Scheduler::can_retire() { return !empty() && slots_[oldest_].lane->done(); }

std::vector<Frame> Scheduler::retire() {
  REELAY_ASSERT(!empty());
  Slot& slot = slots_[oldest_];
  slot.lane->wait();
  slot.trace.finished = Clock::now();
  slot.trace.device_time = slot.lane->device_time();
  oldest_ = (oldest_ + 1) % slots_.size();
  --in_flight_;

  Work work = std::exchange(slot.work, {});
  add_sightings(work, sightings_);
  if (!work.delivers) return {};
  for (Frame& output : work.outputs) {
    output.time = work.time;
    output.extras = work.extras;
    output.trace = slot.trace;
  }
  return std::move(work.outputs);
}

}  // namespace reelay
