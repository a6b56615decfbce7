#include "tests/support/endpoints.hpp"

#include "pipeline/one_frame.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay::test {

std::uint64_t digest_alone(Backend& backend, const Chain& chain, const Frame& frame, bool fuse) {
  return digest(filter_one_frame(backend, make_plan(chain, frame.format, {{}}, fuse), frame));
}

}  // namespace reelay::test
