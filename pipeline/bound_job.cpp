#include "pipeline/bound_job.hpp"

#include "base/assert.hpp"

namespace reelay {
namespace {

PlaneView view_of(const Work& work, const LaneMemory& memory, const PlaneRef& ref) {
  const Storage& stored = work.plan->storage[ref.id];
  const std::ptrdiff_t bytes = sample_bytes(stored.sample);
  const std::ptrdiff_t step = stored.place.step * bytes;
  std::ptrdiff_t pitch = stored.pitch;
  std::byte* corner = nullptr;
  if (stored.kind == Storage::Kind::scratch) {
    corner = memory.scratch + stored.offset;
  } else if (stored.kind == Storage::Kind::history || stored.kind == Storage::Kind::state) {
    corner = work.ports[stored.frame].view.data[0] + stored.offset;
  } else {
    const FrameView& frame =
        stored.kind == Storage::Kind::input ? work.ports[stored.frame].view : memory.outputs[stored.frame];
    corner = frame.data[stored.place.plane] + stored.place.first * bytes;
    pitch = frame.pitch[stored.place.plane];
  }
  const auto distance = [&](Point move) { return move.x * step + move.y * pitch; };
  return {corner + distance(ref.origin),
          static_cast<int>(distance(ref.across)),
          static_cast<int>(distance(ref.down)),
          ref.size,
          stored.sample,
          stored.place.shift};
}

void bind_routine(const Work& work, const Routine& routine, BoundJob& bound) {
  const Plan& plan = *work.plan;
  if (routine.value) bound.value = work.values[*routine.value];
  if (routine.reports) {
    const int segment = plan.segment_of(*bound.job);
    const auto port =
        std::ranges::find(plan.ports, Port{segment, segment, Port::Kind::sighting, 0, bound.job->output});
    bound.sighted = reinterpret_cast<int*>(work.ports[port - plan.ports.begin()].view.data[0]);
  }
  if (!routine.remembers) return;
  const int port = plan.storage[bound.job->output].frame;
  const Frame& earlier = work.ports[port + 1];
  if (earlier.view.data[0] == nullptr) return;
  bound.earlier = bound.output();
  bound.earlier.data = earlier.view.data[0];
  bound.elapsed = static_cast<float>(work.ports[port].time.seconds() - earlier.time.seconds());
}

}  // namespace

BoundJob bind_job(const Work& work, const LaneMemory& memory, const Job& job) {
  const Plane& result = work.plan->planes[job.output];
  const SegmentWork& segment = work.segments[result.segment];
  REELAY_ASSERT(segment.runs);
  BoundJob bound{.job = &job, .output_max_code = result.max_code, .position = segment.position};
  const auto whole = [&](PlaneId id) {
    return view_of(work, memory, {.id = id, .size = work.plan->planes[id].size});
  };
  bound.outputs[0] = whole(job.output);
  std::ranges::transform(job.further_outputs, bound.outputs.begin() + 1, whole);
  std::size_t count = 0;
  for_each_input(job.head,
                 [&](const PlaneRef& input) { bound.inputs.at(count++) = view_of(work, memory, input); });
  if (const auto* custom = std::get_if<Custom>(&job.head); custom != nullptr && custom->value)
    bound.value = work.values[*custom->value];
  if (const auto* copy = std::get_if<Copy>(&job.head); copy != nullptr && copy->opacity) {
    bound.value = work.values[*copy->opacity];
    if (bound.value == 0) bound.inputs[0] = {};
  }
  if (const auto* routine = std::get_if<Routine>(&job.head)) bind_routine(work, *routine, bound);
  return bound;
}

}  // namespace reelay
