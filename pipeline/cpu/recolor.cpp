// Runs colour bodies on rows of vectors. Highway compiles this file once for each instruction set.

#include "pipeline/cpu/recolor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstring>
#include <span>
#include <type_traits>

#include "generated/color_body_settings.hpp"
#include "pipeline/cpu/prefetch.hpp"
#include "pipeline/cpu/tile_buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/cpu/recolor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reelay::HWY_NAMESPACE {
namespace {

#include "pipeline/cpu/rows.inl"
// The rest build on that.
#include "pipeline/cpu/table.inl"

/// A row for each of three components.
using ColorRow = std::array<float*, 3>;

HWY_INLINE hn::Mask<RealTag> either(hn::Mask<RealTag> one, hn::Mask<RealTag> other) {
  return hn::Or(one, other);
}
HWY_INLINE bool any(hn::Mask<RealTag> mask) { return !hn::AllFalse(reals, mask); }

namespace quads {

namespace single = reelay::HWY_NAMESPACE;
#define REELAY_UNROLL _Pragma("GCC unroll 8")
#include "pipeline/quad_math.inl"

#include "generated/color_body.inl"

HWY_INLINE Real load(const float* from) {
  return {load_samples(from), load_samples(from + lanes), load_samples(from + 2 * lanes),
          load_samples(from + 3 * lanes)};
}

HWY_INLINE Color load(const ColorRow& row, std::ptrdiff_t x) {
  return {load(row[0] + x), load(row[1] + x), load(row[2] + x)};
}

HWY_INLINE void store(const Color& color, const ColorRow& row, std::ptrdiff_t x) {
  REELAY_UNROLL for (int c = 0; c < 3; ++c) store_block(color[c].parts, row[c] + x);
}

/// Takes copies, so that the compiler knows that no store changes them.
template <class Body>
HWY_NOINLINE void recolor_row(const typename Body::Settings settings, const float* table, const ColorRow row,
                              int count) {
  for (std::ptrdiff_t x = 0; x < count; x += block)
    store(Body::recolored(settings, {table}, load(row, x)), row, x);
}

void recolor_row(const ColorBody& body, const ColorRow& row, int count) {
  with_color_body(number_of_color_body(body.name), [&]<class Body>(Body) HWY_ATTR {
    recolor_row<Body>(body.settings.as<typename Body::Settings>(), body.table->data(), row, count);
  });
}

}  // namespace quads

HWY_INLINE Color color_at(const ColorRow& row, std::ptrdiff_t x) {
  return {load_samples(row[0] + x), load_samples(row[1] + x), load_samples(row[2] + x)};
}

HWY_NOINLINE void decode_row(const ColorRows decode, const ColorRow codes, int count, const ColorRow to) {
  for (std::ptrdiff_t x = 0; x < count; x += lanes) {
    const Color color = transformed(decode, color_at(codes, x));
    REELAY_UNROLL for (int c = 0; c < 3; ++c) store_samples(color[c], to[c] + x);
  }
}

HWY_NOINLINE void encode_row(const RgbCoding coding, int component, const ColorRow colors, Point first,
                             int count, float* to) {
  const std::array<float, 4> weights = coding.encode[component];
  Real column = hn::Iota(reals, static_cast<float>(first.x));
  for (std::ptrdiff_t x = 0; x < count; x += lanes, column = column + splat(lanes)) {
    const Real code = transformed(weights, color_at(colors, x));
    store_samples(clamp_code(coding.dithers ? code + dither_at(column, first.y) : code, coding.max_code),
                  to + x);
  }
}

/// One box of a job. Its samples are held as floats, with those around it that the other grid needs.
class RecolorTile {
 public:
  RecolorTile(const BoundJob& bound, const Box& box, std::array<TileBuffer, 4>& buffers)
      : bound_(bound),
        recolor_(std::get<Recolor>(bound.job->head)),
        coding_(recolor_.coding),
        luma_(box),
        chroma_{box.left / coding_.step.x, box.top / coding_.step.y, ceil_div(box.right, coding_.step.x),
                ceil_div(box.bottom, coding_.step.y)},
        buffers_(buffers) {
    for (int c = 0; c < 3; ++c) {
      const Box& own = c == 0 ? luma_ : chroma_;
      // Whole chroma samples and whole vectors of them, and one sample more wherever chroma is halved.
      const Box held = Box{own.left, own.top, own.left + round_up(own.width(), 2 * lanes),
                           c == 0 ? chroma_.bottom * coding_.step.y : own.bottom}
                           .grown({coding_.step.x - 1, coding_.step.y - 1});
      buffers[c].cover(held);
      for (int y = held.top; y < held.bottom; ++y) {
        load_padded_row(bound.inputs[c], held.left, held.right,
                        std::clamp(y, 0, bound.inputs[c].size.height - 1), buffers[c].at(held.left, y));
      }
    }
    buffers[3].cover({-lanes, 0, round_up(box.width(), block) + 2 * lanes, 4});
  }

  void run() const {
    for (int y = luma_.top; y < luma_.bottom; ++y) {
      make_outputs({{plane(0, luma_.left, y), chroma_at_luma(1, y), chroma_at_luma(2, y)}}, luma_, y, 0,
                   coding_.is_subsampled() ? 1 : recolor_.outputs);
    }
    for (int y = chroma_.top; coding_.is_subsampled() && y < chroma_.bottom; ++y)
      make_outputs({{luma_at_chroma(y), plane(1, chroma_.left, y), plane(2, chroma_.left, y)}}, chroma_, y, 1,
                   3);
  }

 private:
  float* plane(int c, int x, int y) const { return buffers_[c].at(x, y); }
  /// One for each component, and one more.
  float* spare(int index) const { return buffers_[3].at(0, index); }

  HWY_NOINLINE float* chroma_at_luma(int c, int y) const {
    const int count = chroma_.width();
    float* near = plane(c, chroma_.left, y / coding_.step.y);
    if (coding_.step.y > 1) {
      const bool is_first = y % 2 == 0;
      const float* far = plane(c, chroma_.left, y / 2 + (is_first ? -1 : 1));
      const float share = is_first ? share_of_previous(coding_.siting.y) : share_of_next(coding_.siting.y);
      float* between = spare(coding_.step.x > 1 ? 3 : c);
      for (int x = -lanes; x <= count; x += lanes)
        store_samples(towards(load_samples(near + x), load_samples(far + x), share), between + x);
      near = between;
    }
    if (coding_.step.x == 1) return near;
    const float previous = share_of_previous(coding_.siting.x);
    const float next = share_of_next(coding_.siting.x);
    float* wide = spare(c);
    for (std::ptrdiff_t x = 0; x < count; x += lanes) {
      const Real here = load_samples(near + x);
      hn::StoreInterleaved2(towards(here, load_samples(near + x - 1), previous),
                            towards(here, load_samples(near + x + 1), next), reals, wide + 2 * x);
    }
    return wide;
  }

  HWY_NOINLINE float* luma_at_chroma(int y) const {
    const Point siting = coding_.siting;
    const int count = chroma_.width();
    float* row = plane(0, luma_.left, y * coding_.step.y);
    if (coding_.step.y > 1) {
      const std::ptrdiff_t pitch = buffers_[0].pitch();
      float* between = spare(coding_.step.x > 1 ? 3 : 0);
      for (int x = -lanes; x <= count * coding_.step.x; x += lanes) {
        const auto at = [&](int dy) HWY_ATTR { return load_samples(row + dy * pitch + x); };
        store_samples(at_chroma(at(-1), at(0), at(1), at(2), siting.y), between + x);
      }
      row = between;
    }
    if (coding_.step.x == 1) return row;
    float* narrow = spare(0);
    for (std::ptrdiff_t x = 0; x < count; x += lanes) {
      std::array<Real, 4> taps;
      hn::LoadInterleaved2(reals, row + 2 * x - 1, taps[0], taps[1]);
      hn::LoadInterleaved2(reals, row + 2 * x + 1, taps[2], taps[3]);
      store_samples(at_chroma(taps[0], taps[1], taps[2], taps[3], siting.x), narrow + x);
    }
    return narrow;
  }

  /// Row `y` of the outputs from `first` up to `end`.
  void make_outputs(const ColorRow& codes, const Box& box, int y, int first, int end) const {
    const int count = box.width();
    const ColorRow colors{{spare(0), spare(1), spare(2)}};
    decode_row(coding_.decode, codes, count, colors);
    const bool is_for_luma = first == 0 && coding_.is_subsampled();
    for (std::size_t i = 0; i < recolor_.bodies.size(); ++i)
      quads::recolor_row(is_for_luma ? recolor_.body_for_luma(i) : recolor_.bodies[i], colors, count);
    float* results = spare(3);
    for (int c = first; c < end; ++c) {
      // The next row of tiles arrives while the bodies work.
      prefetch<Wanted::later>(bound_.inputs.at(c), box.left, y + box.height(), count);
      encode_row(coding_, c, colors, {box.left, y}, count, results);
      if (const auto& curve = recolor_.curves.at(c)) {
        for (int x = 0; x < count; x += lanes)
          store_samples(hn::GatherIndex(reals, curve->data(), rounded(load_samples(results + x))),
                        results + x);
      }
      store_row(results, count, bound_.outputs.at(c), box.left, y);
    }
  }

  const BoundJob& bound_;
  const Recolor& recolor_;
  const RgbCoding& coding_;
  Box luma_;
  Box chroma_;
  const std::array<TileBuffer, 4>& buffers_;  ///< The three planes, and spare rows.
};

void recolor_box(const BoundJob& bound, const Box& box, std::array<TileBuffer, 4>& buffers) {
  RecolorTile(bound, box, buffers).run();
}

}  // namespace
}  // namespace reelay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reelay {

HWY_EXPORT(recolor_box);

void run_cpu_recolor(const BoundJob& bound, const Box& box) {
  thread_local std::array<TileBuffer, 4> buffers;
  HWY_DYNAMIC_DISPATCH(recolor_box)(bound, box, buffers);
}

}  // namespace reelay
#endif
