#include "tests/support/endpoints.hpp"

#include "pipeline/plan/plan.hpp"

namespace reelay::test {

std::uint64_t digest_alone(Backend& backend, const Chain& chain, const Frame& frame, bool fuse) {
  const auto plan = make_plan(chain, frame.format, {{}}, fuse);
  Scheduler scheduler(backend, 1);
  scheduler.submit(
      plan, Mode::stream,
      {backend.copy(frame, backend.host_pool()), {backend.host_pool().take_frame(plan->outputs[0])}});
  return digest(scheduler.retire()[0]);
}

}  // namespace reelay::test
