// Vectors of samples for one Highway target. Included inside that target's namespace, after <hwy/highway.h>,
// filters/core/passes/mix_rule.hpp and filters/core/picture/plane_view.hpp.

namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::CappedTag<float, 16>;
using Real = hn::Vec<RealTag>;
inline constexpr RealTag reals;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(reals));

#undef REELAY_SAMPLE_FUNCTION
#define REELAY_SAMPLE_FUNCTION HWY_INLINE HWY_MAYBE_UNUSED
#define REELAY_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

REELAY_SAMPLE_FUNCTION Real splat(float value) { return hn::Set(reals, value); }
REELAY_SAMPLE_FUNCTION Real mul_add(Real a, Real b, Real c) { return hn::MulAdd(a, b, c); }
REELAY_SAMPLE_FUNCTION Real lesser(Real a, Real b) { return hn::Min(a, b); }
REELAY_SAMPLE_FUNCTION Real greater(Real a, Real b) { return hn::Max(a, b); }
REELAY_SAMPLE_FUNCTION Real clamp_code(Real value, float max_code) {
  return lesser(greater(value, splat(0)), splat(max_code));
}
REELAY_SAMPLE_FUNCTION Real zero_if_smaller(Real value, float magnitude) {
  return hn::IfThenZeroElse(hn::Abs(value) < splat(magnitude), value);
}

REELAY_SAMPLE_FUNCTION Real magnitude(Real value) { return hn::Abs(value); }
REELAY_SAMPLE_FUNCTION Real square_root(Real value) { return hn::Sqrt(value); }
REELAY_SAMPLE_FUNCTION Real floored(Real value) { return hn::Floor(value); }
REELAY_SAMPLE_FUNCTION Real saturated(Real value) { return clamp_code(value, 1); }
REELAY_SAMPLE_FUNCTION Real quotient(Real dividend, Real divisor) { return dividend / divisor; }
REELAY_SAMPLE_FUNCTION Real choose(hn::Mask<RealTag> condition, Real yes, Real no) {
  return hn::IfThenElse(condition, yes, no);
}

#include "filters/core/passes/sample_math.inl"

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
