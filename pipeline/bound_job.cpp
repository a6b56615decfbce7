#include "pipeline/bound_job.hpp"

namespace reelay {
namespace {

PlaneView view_of(const Plan& plan, const PlanMemory& memory, const PlaneRef& ref) {
  const Storage& stored = plan.storage[ref.id];
  const std::ptrdiff_t bytes = sample_bytes(stored.sample);
  const std::ptrdiff_t step = stored.place.step * bytes;
  std::ptrdiff_t pitch = stored.pitch;
  std::byte* corner = nullptr;
  if (stored.kind == Storage::Kind::scratch) {
    corner = memory.scratch + stored.offset;
  } else {
    const FrameView& frame =
        stored.kind == Storage::Kind::input ? memory.inputs[stored.frame].view : memory.outputs[stored.frame];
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

}  // namespace

BoundJob bind_job(const Plan& plan, const PlanMemory& memory, const Job& job) {
  const Plane& result = plan.planes[job.output];
  const PlanInput& frame = memory.inputs[job.frame];
  BoundJob bound{.job = &job, .output_max_code = result.max_code, .position = frame.position};
  for (int i = 0; i < count_outputs(job.head); ++i)
    bound.outputs.at(i) = view_of(plan, memory, {.id = job.output + i, .size = result.size});
  std::size_t count = 0;
  for_each_input(job.head,
                 [&](const PlaneRef& input) { bound.inputs.at(count++) = view_of(plan, memory, input); });
  if (const auto* copy = std::get_if<Copy>(&job.head); copy != nullptr && copy->during) {
    constexpr double slack =
        1e-6;  // A frame that starts at a typed time starts there, however both were rounded.
    if (frame.seconds + slack < copy->during->from || frame.seconds + slack >= copy->during->to)
      bound.inputs[0] = {};
  }
  return bound;
}

}  // namespace reelay
