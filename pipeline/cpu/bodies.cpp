// Runs the filters' bodies on vectors. Highway compiles this file once for each instruction set.

#include "pipeline/cpu/bodies.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>
#include <type_traits>

#include "filters/core/passes/color_body.hpp"
#include "generated/body_settings.hpp"
#include "pipeline/cpu/prefetch.hpp"
#include "pipeline/cpu/tile_buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/cpu/bodies.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reelay::HWY_NAMESPACE {
namespace {

#include "pipeline/cpu/rows.inl"
// The rest build on that.
#include "pipeline/cpu/table.inl"

#include "generated/body.inl"
#include "pipeline/cpu/body_run.inl"
#include "pipeline/cpu/byte_maps.inl"

/// Takes copies, so that the compiler knows that no store changes them.
template <class Body, class Rows>
HWY_NOINLINE void apply_to_run(const typename Body::Settings settings, const Run<Rows> run) {
  Body::apply(settings, run);
}

/// Applies a body to runs from one column on, and leaves its outputs in `results`.
template <class Body, class Rows>
struct Runner {
  Runner(const BoundJob& bound, int count, float* results) {
    const auto& custom = std::get<Custom>(bound.job->head);
    settings = custom.settings.as<typename Body::Settings>();
    run = {.first = {.results = results, .table = {custom.table ? custom.table->data() : nullptr}},
           .count = count,
           .position = bound.position,
           .value = bound.value};
  }

  /// Gives the row that the body wants copied instead, if any.
  const typename Rows::Stored* apply(const Rows& rows, int y) {
    const typename Rows::Stored* copied = nullptr;
    run.first.rows = rows;
    run.y = y;
    run.copied = &copied;
    apply_to_run<Body>(settings, run);
    return copied;
  }

  typename Body::Settings settings;
  Run<Rows> run;
};

void store_results(const BoundJob& bound, const Box& box, int y, const float* results) {
  for (int i = 0; i < count_outputs(bound.job->head); ++i)
    store_row(results + i * plane_distance, box.width(), bound.outputs[i], box.left, y);
}

template <class Body>
HWY_NOINLINE void add_row_terms(float* row, int count) {
  const Run<FloatRows<0>> run{{.rows = {row}, .results = row + max_body_inputs * plane_distance}, count};
  for (const auto& site : run) {
    const auto terms = Body::terms_of_row(site, 0);
    for (int i = 0; i < Body::row_terms; ++i) site.write(i, terms[i]);
  }
}

/// The general way. Rows pass through a ring, so that each is converted once.
template <class Body>
void run_on_floats(const BoundJob& bound, const Box& box, Workspace& space) {
  constexpr Point reach = Body::reach;
  static_assert(reach.x <= TileBuffer::slack);
  const int count = round_up(box.width(), lanes);
  space.tile.cover({0, 0, (max_body_inputs + row_terms_of<Body>)*plane_distance, 2 * reach.y + 2});
  float* const results = space.tile.at(0, 0);
  Runner<Body, FloatRows<reach.y>> runner(bound, count, results);
  FloatRows<reach.y> ring;
  for (int i = 0; i <= 2 * reach.y; ++i) ring.rows[i] = space.tile.at(0, 1 + i);

  for (int y = box.top - 2 * reach.y; y < box.bottom; ++y) {
    std::ranges::rotate(ring.rows, ring.rows.begin() + 1);
    for (int i = 0; i < Body::inputs; ++i) {
      load_padded_row(bound.inputs[i], box.left - reach.x, box.left + count + reach.x,
                      reflect(y + reach.y, bound.inputs[i].size.height),
                      ring.rows.back() + i * plane_distance - reach.x);
    }
    if constexpr (row_terms_of<Body> > 0) add_row_terms<Body>(ring.rows.back(), count);
    if (y < box.top) continue;
    const float* copied = runner.apply(ring, y);
    store_results(bound, box, y, copied != nullptr ? copied : results);
  }
}

/// For a body that reads many rows, but each only a few times.
template <class Body>
void run_on_bytes(const BoundJob& bound, const Box& box, Workspace& space) {
  constexpr int reach = Body::reach.y;
  space.tile.cover({0, 0, max_body_outputs * plane_distance, 1});
  Runner<Body, ByteRows<reach>> runner(bound, box.width(), space.tile.at(0, 0));
  ComingRows coming{};
  ByteRows<reach> around{.coming = &coming};
  const auto row = [&](const PlaneView& plane, int y) HWY_ATTR {
    return row_of<std::uint8_t>(plane, box.left, reflect(y, plane.size.height));
  };
  for (int y = box.top; y < box.bottom; ++y) {
    for (int i = 0; i < Body::inputs; ++i) {
      auto& rows = around.rows[i];
      std::shift_left(rows.begin(), rows.end(), 1);
      for (int dy = y == box.top ? -reach : reach; dy <= reach; ++dy)
        rows[reach + dy] = row(bound.inputs[i], y + dy);
    }
    // Two of each plane, since a row that is only copied asks for none.
    for (int i = 0; i < std::ssize(coming); ++i) {
      coming[i] = i / 2 < Body::inputs ? row(bound.inputs[i / 2], y + reach + 1 + i % 2)
                                       : row(bound.output(), y + 2 + i % 2);
    }
    if (const std::uint8_t* copied = runner.apply(around, y)) {
      std::memcpy(bound.output().at(box.left, y), copied, box.width());
    } else {
      store_results(bound, box, y, space.tile.at(0, 0));
    }
  }
}

/// For a curve: the body runs once on every code, and the rows are looked up in that.
template <class Body>
void run_as_table(const BoundJob& bound, const Box& box, Workspace& space) {
  ByteTable table;
  constexpr int codes = std::tuple_size_v<ByteTable>;
  space.tile.cover({0, 0, codes, 2});
  float* const results = space.tile.at(0, 0);
  std::iota(space.tile.at(0, 1), space.tile.at(codes, 1), 0.0F);
  Runner<Body, FloatRows<0>>(bound, codes, results).apply({space.tile.at(0, 1)}, 0);
  make_row(table.data(), codes, [=](std::ptrdiff_t i) HWY_ATTR { return load_samples(results + i); });
  for (int y = box.top; y < box.bottom; ++y) {
    map_row(table, row_of<std::uint8_t>(bound.inputs[0], box.left, y), box.width(),
            row_of<std::uint8_t>(bound.output(), box.left, y));
  }
}

template <class Body>
HWY_NOINLINE void run_body(const BoundJob& bound, const Box& box, Workspace& space) {
  const auto is_plain = [&](const PlaneView& view)
                            HWY_ATTR { return has_plain_rows<std::uint8_t>(view, box.width()); };
  const bool all_bytes =
      is_plain(bound.output()) && std::ranges::all_of(std::span(bound.inputs).first(Body::inputs), is_plain);
  if constexpr (requires { Body::is_curve; }) {
    if (all_bytes) return run_as_table<Body>(bound, box, space);
  } else if constexpr (Body::reach.x == 0 && Body::reach.y > 0 && row_terms_of<Body> == 0) {
    if (all_bytes && box.width() % lanes == 0) return run_on_bytes<Body>(bound, box, space);
  }
  // A ring of several rows stays in the first-level cache only if they are short.
  constexpr int strip = Body::reach.y == 0 ? widest_body_tile : 256;
  for (int left = box.left; left < box.right; left += strip)
    run_on_floats<Body>(bound, {left, box.top, std::min(left + strip, box.right), box.bottom}, space);
}

void run_named_body(const BoundJob& bound, const Box& box, Workspace& space) {
  with_body(number_of_body(body_of(*bound.job)),
            [&]<class Body>(Body) HWY_ATTR { run_body<Body>(bound, box, space); });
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
