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

// A row of each input, one after another, makes a row of the tile. Constant distances put every read's offset
// into its instruction, where a body would otherwise run out of registers for addresses.
constexpr std::ptrdiff_t input_distance = widest_body_tile + 3 * TileBuffer::slack;
constexpr std::ptrdiff_t pitch = max_body_inputs * input_distance;

struct Site {
  HWY_INLINE Real read(int input, int dx = 0, int dy = 0) const {
    return load_samples(first_input + input * input_distance + dy * pitch + dx);
  }
  HWY_INLINE void write(int output, Real value) const {
    store_samples(value, first_output + output * input_distance);
  }
  HWY_INLINE Real look_up(Real index) const {
    // The low bits of 2^23 + n are n, which spares the conversion its checks for overflow.
    const hn::RebindToSigned<RealTag> integers;
    return hn::GatherIndex(reals, table,
                           hn::BitCast(integers, index + splat(0x1p23F)) & hn::Set(integers, 0x7FFFFF));
  }
  HWY_INLINE Real x() const { return hn::Iota(reals, 0) + splat(static_cast<float>(left)); }

  const float* first_input;
  float* first_output;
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

/// Takes copies, so that the compiler knows that no store changes them.
template <class Body>
HWY_NOINLINE void apply_to_row(const typename Body::Settings settings, Site site, int left, int right) {
  for (site.left = left; site.left < right;
       site.left += lanes, site.first_input += lanes, site.first_output += lanes)
    Body::apply(settings, site);
}

template <class Body>
HWY_NOINLINE void run_body(const BoundJob& bound, const Box& box, Workspace& space) {
  const auto& custom = std::get<Custom>(bound.job->head);
  typename Body::Settings settings;
  std::memcpy(&settings, custom.settings.bytes.data(), sizeof(settings));

  // A body that stays in its row needs only that row, which then stays in cache.
  const int batch = Body::reach.y == 0 ? 1 : box.height();
  const Box columns = Box{box.left, 0, box.left + round_up(box.width(), lanes), 0}.grown(Body::reach);
  static_assert(Body::reach.x <= TileBuffer::slack);
  space.tile.cover({0, 0, static_cast<int>(pitch) * (batch + 2 * Body::reach.y + 1), 1});
  float* const results = space.tile.at(0, 0);
  Site site{.table = custom.table ? custom.table->data() : nullptr, .moment = bound.moment};

  for (site.y = box.top; site.y < box.bottom; ++site.y) {
    const int row = (site.y - box.top) % batch;
    float* const own_row = results + (1 + row + Body::reach.y) * pitch;
    for (int dy = row == 0 ? -Body::reach.y : Body::reach.y; dy <= Body::reach.y; ++dy) {
      for (int i = 0; i < Body::inputs; ++i) {
        load_padded_row(bound.inputs[i], columns.left, columns.right, site.y + dy,
                        own_row + dy * pitch + i * input_distance - Body::reach.x);
      }
    }
    site.first_input = own_row;
    site.first_output = results;
    apply_to_row<Body>(settings, site, box.left, box.right);
    for (int i = 0; i < custom.outputs; ++i)
      store_row(results + i * input_distance, box.width(), bound.outputs[i], box.left, site.y);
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
  for (int left = box.left; left < box.right; left += widest_body_tile) {
    const Box part{left, box.top, std::min(left + widest_body_tile, box.right), box.bottom};
    HWY_DYNAMIC_DISPATCH(run_named_body)(bound, part, space);
  }
}

}  // namespace reelay
#endif
