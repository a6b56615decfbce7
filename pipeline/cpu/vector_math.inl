// Vectors of samples for one Highway target. Included inside that target's namespace, after <hwy/highway.h>,
// filters/mix_rule.hpp and filters/plane_view.hpp.

namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::CappedTag<float, 16>;
using Real = hn::Vec<RealTag>;
inline constexpr RealTag reals;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(reals));

#undef REELAY_SAMPLE_FUNCTION
#define REELAY_SAMPLE_FUNCTION HWY_INLINE HWY_MAYBE_UNUSED

REELAY_SAMPLE_FUNCTION Real splat(float value) { return hn::Set(reals, value); }
REELAY_SAMPLE_FUNCTION Real mul_add(Real a, Real b, Real c) { return hn::MulAdd(a, b, c); }
REELAY_SAMPLE_FUNCTION Real lesser(Real a, Real b) { return hn::Min(a, b); }
REELAY_SAMPLE_FUNCTION Real greater(Real a, Real b) { return hn::Max(a, b); }
REELAY_SAMPLE_FUNCTION Real zero_if_smaller(Real value, float magnitude) {
  return hn::IfThenZeroElse(hn::Abs(value) < splat(magnitude), value);
}

REELAY_SAMPLE_FUNCTION Real magnitude(Real value) { return hn::Abs(value); }
REELAY_SAMPLE_FUNCTION Real square_root(Real value) { return hn::Sqrt(value); }
REELAY_SAMPLE_FUNCTION Real floored(Real value) { return hn::Floor(value); }
REELAY_SAMPLE_FUNCTION Real choose(hn::Mask<RealTag> condition, Real yes, Real no) {
  return hn::IfThenElse(condition, yes, no);
}

#include "filters/sample_math.inl"

template <class Stored>
REELAY_SAMPLE_FUNCTION Real load_samples(const Stored* from) {
  if constexpr (std::is_same_v<Stored, float>) {
    return hn::LoadU(reals, from);
  } else {
    const auto codes = hn::LoadU(hn::Rebind<Stored, RealTag>(), from);
    return hn::ConvertTo(reals, hn::PromoteTo(hn::RebindToSigned<RealTag>(), codes));
  }
}

REELAY_SAMPLE_FUNCTION void store_samples(Real values, float* to) { hn::StoreU(values, reals, to); }

/// Calls `visit` with a value of the type that holds such a sample.
template <class Visit>
HWY_INLINE void with_sample_type(Sample sample, Visit visit) {
  if (sample == Sample::u8) {
    visit(std::uint8_t{});
  } else if (sample == Sample::u16) {
    visit(std::uint16_t{});
  } else {
    visit(float{});
  }
}

/// Calls `visit` with `step`, as a constant for the usual packings so that the compiler can use vectors for
/// them.
template <class Visit>
HWY_INLINE void with_step(std::ptrdiff_t step, Visit visit) {
  switch (step) {
    case -1: return visit(std::integral_constant<std::ptrdiff_t, -1>{});
    case 1: return visit(std::integral_constant<std::ptrdiff_t, 1>{});
    case 2: return visit(std::integral_constant<std::ptrdiff_t, 2>{});
    case 3: return visit(std::integral_constant<std::ptrdiff_t, 3>{});
    case 4: return visit(std::integral_constant<std::ptrdiff_t, 4>{});
    default: return visit(step);
  }
}

/// A tile's rows are too short for the hardware to read ahead.
template <int ForWriting>
HWY_INLINE void prefetch_row_below(const PlaneView& view, int x, int y, int count) {
  const std::byte* row = view.at(x, std::min(y + 3, view.size.height - 1));
  for (int offset = 0; offset < count * view.step; offset += 64) __builtin_prefetch(row + offset, ForWriting);
}

/// `count` samples from (x, y) on. Touches nothing beyond them.
HWY_MAYBE_UNUSED HWY_NOINLINE void load_row(const PlaneView& view, int x, int y, int count,
                                            float* HWY_RESTRICT to) {
  with_sample_type(view.sample, [&]<class Stored>(Stored) HWY_ATTR {
    const auto* HWY_RESTRICT from = reinterpret_cast<const Stored*>(view.at(x, y));
    if (view.is_contiguous() && count >= lanes) {
      prefetch_row_below<0>(view, x, y, count);
      for (int i = 0; i < count - lanes; i += lanes) store_samples(load_samples(from + i), to + i);
      store_samples(load_samples(from + count - lanes), to + count - lanes);
    } else if constexpr (std::is_same_v<Stored, float>) {
      for (int i = 0; i < count; ++i) to[i] = from[i * (view.step / std::ptrdiff_t{sizeof(Stored)})];
    } else {
      const int shift = view.shift;
      with_step(view.step / std::ptrdiff_t{sizeof(Stored)}, [=](auto step) HWY_ATTR {
        for (int i = 0; i < count; ++i) to[i] = static_cast<float>(from[i * step] >> shift);
      });
    }
  });
}

/// A plain loop, because compilers pack several vectors at a time, which Highway 1.0 cannot.
template <class Stored>
HWY_INLINE void round_row(const float* HWY_RESTRICT from, int count, Stored* HWY_RESTRICT to) {
  constexpr float just_below_half = 0.49999997F;  // With 0.5, this very value would round up.
  for (int i = 0; i < count; ++i)
    to[i] = std::is_same_v<Stored, float> ? static_cast<Stored>(from[i])
                                          : static_cast<Stored>(static_cast<int>(from[i] + just_below_half));
}

/// Rounds to nearest and writes `count` samples from (x, y) on, and nothing else. The values are within the
/// code range.
HWY_MAYBE_UNUSED HWY_NOINLINE void store_row(const float* from, int count, const PlaneView& view, int x,
                                             int y) {
  with_sample_type(view.sample, [&]<class Stored>(Stored) HWY_ATTR {
    auto* HWY_RESTRICT to = reinterpret_cast<Stored*>(view.at(x, y));
    if (view.is_contiguous()) {
      prefetch_row_below<1>(view, x, y, count);
      return round_row(from, count, to);
    }
    const std::ptrdiff_t step = view.step / std::ptrdiff_t{sizeof(Stored)};
    const auto scale = static_cast<Stored>(1 << view.shift);
    constexpr int batch = 256;
    std::array<Stored, batch> codes;
    for (int start = 0; start < count; start += batch) {
      const int length = std::min(batch, count - start);
      round_row(from + start, length, codes.data());
#pragma GCC unroll 4
      for (int i = 0; i < length; ++i) to[(start + i) * step] = static_cast<Stored>(codes[i] * scale);
    }
  });
}
