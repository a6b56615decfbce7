#include "pipeline/bound_job.hpp"

namespace reelay {
namespace {

PlaneView view_of(const Plan& plan, const PlanMemory& memory, const PlaneRef& ref) {
  const Home& home = plan.homes[ref.id];
  const std::ptrdiff_t bytes = sample_bytes(home.sample);
  const std::ptrdiff_t step = home.place.step * bytes;
  std::ptrdiff_t pitch = home.pitch;
  std::byte* corner = nullptr;
  if (home.kind == Home::Kind::scratch) {
    corner = memory.scratch + home.offset;
  } else {
    const FrameView& frame = home.kind == Home::Kind::input ? memory.input : memory.outputs[home.frame];
    corner = frame.data[home.place.plane] + home.place.first * bytes;
    pitch = frame.pitch[home.place.plane];
  }
  const auto distance = [&](Point move) { return move.x * step + move.y * pitch; };
  return {corner + distance(ref.origin),
          static_cast<int>(distance(ref.across)),
          static_cast<int>(distance(ref.down)),
          ref.size,
          home.sample,
          home.place.shift};
}

}  // namespace

BoundJob bind_job(const Plan& plan, const PlanMemory& memory, const Job& job) {
  const Plane& result = plan.planes[job.output];
  BoundJob bound{.job = &job,
                 .output = view_of(plan, memory, {.id = job.output, .size = result.size}),
                 .output_max_code = result.max_code};
  std::size_t count = 0;
  for_each_input(job.head,
                 [&](const PlaneRef& input) { bound.inputs.at(count++) = view_of(plan, memory, input); });
  return bound;
}

}  // namespace reelay
