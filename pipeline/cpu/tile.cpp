// Highway compiles this file once for each instruction set, and picks among them at run time.

#include "pipeline/cpu/tile.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>

#include "filters/core/passes/color_body.hpp"
#include "pipeline/cpu/bodies.hpp"
#include "pipeline/cpu/prefetch.hpp"
#include "pipeline/cpu/recolor.hpp"
#include "pipeline/cpu/tile_buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/cpu/tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reelay::HWY_NAMESPACE {
namespace {

#include "pipeline/cpu/rows.inl"
// The rest build on that.
#include "pipeline/cpu/byte_maps.inl"
#include "pipeline/cpu/flow.inl"
// The heads.
#include "pipeline/cpu/copy.inl"
#include "pipeline/cpu/mix.inl"
#include "pipeline/cpu/resample.inl"

/// Each head has `feed`, which makes floats, and `write_directly`, which spares those where it can if
/// nothing follows it, and says whether it did.
template <class Head>
void run_job(const Head& head, const BoundJob& bound, const Box& box, Workspace& space) {
  const Job& job = *bound.job;
  if (job.convolutions.empty() && !job.rescale && write_directly(head, bound, box, space)) return;
  Flow flow(bound, box, std::is_same_v<Head, Resample> ? band : 1, space);
  feed(head, bound, flow, space);
}

void run_tile(const BoundJob& bound, const Box& box, Workspace& space) {
  std::visit(Overloaded{[](const Convolve&) {}, [](const Custom&) {}, [](const Recolor&) {},
                        [](const Routine&) {}, [](const Inference&) {},
                        [&](const auto& head) HWY_ATTR { run_job(head, bound, box, space); }},
             bound.job->head);
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace reelay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reelay {

HWY_EXPORT(run_tile);
HWY_EXPORT(target_name);

void run_cpu_tile(const BoundJob& bound, const Box& box) {
  if (std::holds_alternative<Custom>(bound.job->head)) return run_cpu_body(bound, box);
  if (std::holds_alternative<Recolor>(bound.job->head)) return run_cpu_recolor(bound, box);
  thread_local Workspace space;
  HWY_DYNAMIC_DISPATCH(run_tile)(bound, box, space);
}

const char* instruction_set_in_use() {
  const char* name = HWY_DYNAMIC_DISPATCH(target_name)();
  return std::string_view(name).starts_with("AVX3") ? "AVX-512" : name;
}

}  // namespace reelay
#endif
