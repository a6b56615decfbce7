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
#include "pipeline/cpu/convolve.inl"
#include "pipeline/cpu/copy.inl"
#include "pipeline/cpu/mix.inl"
#include "pipeline/cpu/resample.inl"

void store_tile(const BoundJob& bound, const Box& box, const TileBuffer& tile) {
  const std::optional<Rescale> rescale = bound.job->rescale;
  const auto max_code = static_cast<float>(bound.output_max_code);
  for (int y = box.top; y < box.bottom; ++y) {
    float* row = tile.at(box.left, y);
    for (int x = 0; rescale && x < box.width(); x += lanes) {
      store_samples(clamp_code(affine(load_samples(row + x), rescale->gain, rescale->offset), max_code),
                    row + x);
    }
    store_row(row, box.width(), bound.output(), box.left, y);
  }
}

/// Each head has `fill_tile`, which makes floats, and `write_directly`, which spares those where it can if
/// nothing follows it, and says whether it did.
template <class Head>
void run_job(const Head& head, const BoundJob& bound, const Box& box, Workspace& space) {
  const Job& job = *bound.job;
  if (job.convolutions.empty() && !job.rescale && write_directly(head, bound, box, space)) return;
  Box valid = box.grown(job.halo());
  // Heads start on a whole vector and group, and may overshoot by a band.
  Box filled = valid.within(bound.output().size);
  filled.left -= filled.left % std::max(lanes, AxisWeights::group);
  filled.top -= filled.top % AxisWeights::group;
  space.tile.cover({valid.left, std::min(valid.top, filled.top), valid.right, valid.bottom + band});
  fill_tile(head, bound, filled, space);

  if (!job.convolutions.empty()) mirror_edges(space.tile, valid, bound.output().size);
  const bool ends_directly = !job.rescale && takes_whole_batches(bound.output(), box);
  for (const Convolution& kernel : job.convolutions) {
    const bool writes = ends_directly && &kernel == &job.convolutions.back();
    valid = valid.grown({-kernel.radius().x, -kernel.radius().y});
    // Unaligned vectors cost more than the columns that this adds.
    const Box aligned{valid.left & -lanes, valid.top, valid.right, valid.bottom};
    convolve_tile(kernel, static_cast<float>(job.max_code), aligned, space,
                  writes ? &bound.output() : nullptr);
    if (writes) return;
  }
  store_tile(bound, box, space.tile);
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
