// Runs the filters' bodies on vectors. Highway compiles this file once for each instruction set.

#include "pipeline/cpu/bodies.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <type_traits>

#include "filters/color/rgb_coding.hpp"
#include "generated/body_settings.hpp"
#include "pipeline/cpu/tile_buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/cpu/bodies.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reelay::HWY_NAMESPACE {
namespace {

#include "pipeline/cpu/vector_math.inl"

struct Site {
  HWY_INLINE Real read(int input, int dx = 0, int dy = 0) const {
    return load_samples(first_input + input * input_distance + dy * pitch + dx);
  }
  HWY_INLINE void write(int output, Real value) const {
    store_samples(value, first_output + output * output_distance);
  }
  HWY_INLINE Real look_up(Real index) const {
    // The low bits of 2^23 + n are n, which spares the conversion its checks for overflow.
    const hn::RebindToSigned<RealTag> integers;
    return hn::GatherIndex(reals, table,
                           hn::BitCast(integers, index + splat(0x1p23F)) & hn::Set(integers, 0x7FFFFF));
  }
  HWY_INLINE Real x() const { return hn::Iota(reals, 0) + splat(static_cast<float>(left)); }

  const float* first_input;
  std::ptrdiff_t input_distance;
  std::ptrdiff_t pitch;
  float* first_output;
  std::ptrdiff_t output_distance;
  const float* table;
  int left;
  int y;
  Moment moment;
};

#include "generated/bodies.inl"

/// Columns beyond the plane repeat its edge, as far as a vector can reach, so that every lane holds a real
/// code.
void load_padded_row(const PlaneView& input, int left, int right, int y, float* to) {
  const int first = std::max(left, 0);
  const int end = std::min(right, input.size.width);
  load_row(input, first, reflect(y, input.size.height), end - first, to + (first - left));
  std::fill(to, to + (first - left), to[first - left]);
  std::fill(to + (end - left), to + (right - left), to[end - left - 1]);
}

template <class Body>
HWY_NOINLINE void run_body(const BoundJob& bound, const Box& box, Workspace& space) {
  const auto& custom = std::get<Custom>(bound.job->head);
  typename Body::Settings settings;
  std::memcpy(&settings, custom.settings.bytes.data(), sizeof(settings));

  // The inputs lie one below the other. A body that stays in its row needs only that row, which then stays in
  // cache.
  const int batch = Body::reach.y == 0 ? 1 : box.height();
  const int rows = batch + 2 * Body::reach.y;
  const Box columns = Box{box.left, 0, box.left + round_up(box.width(), lanes), 0}.grown(Body::reach);
  space.tile.cover({columns.left, 0, columns.right, rows * Body::inputs});
  space.rows.cover({box.left, 0, box.right, max_body_outputs});
  Site site{.input_distance = rows * space.tile.pitch(),
            .pitch = space.tile.pitch(),
            .output_distance = space.rows.pitch(),
            .table = custom.table ? custom.table->data() : nullptr,
            .moment = bound.moment};

  for (site.y = box.top; site.y < box.bottom; ++site.y) {
    const int row = (site.y - box.top) % batch + Body::reach.y;
    for (int dy = row == Body::reach.y ? -Body::reach.y : Body::reach.y; dy <= Body::reach.y; ++dy) {
      for (int i = 0; i < Body::inputs; ++i) {
        load_padded_row(bound.inputs[i], columns.left, columns.right, site.y + dy,
                        space.tile.at(columns.left, i * rows + row + dy));
      }
    }
    site.first_input = space.tile.at(box.left, row);
    site.first_output = space.rows.at(box.left, 0);
    for (site.left = box.left; site.left < box.right;
         site.left += lanes, site.first_input += lanes, site.first_output += lanes)
      Body::apply(settings, site);
    for (int i = 0; i < custom.outputs; ++i)
      store_row(space.rows.at(box.left, i), box.width(), bound.outputs[i], box.left, site.y);
  }
}

void run_named_body(const BoundJob& bound, const Box& box, Workspace& space) {
  const bool found =
      with_body(body_of(*bound.job), [&]<class Body>(Body) HWY_ATTR { run_body<Body>(bound, box, space); });
  if (!found) throw std::logic_error("no body is called " + std::string(body_of(*bound.job)));
}

}  // namespace
}  // namespace reelay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reelay {

HWY_EXPORT(run_named_body);

void run_cpu_body(const BoundJob& bound, const Box& box) {
  thread_local Workspace space;
  HWY_DYNAMIC_DISPATCH(run_named_body)(bound, box, space);
}

}  // namespace reelay
#endif
