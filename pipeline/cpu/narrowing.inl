// From floats to codes, four vectors at a time. Highway 1.0 narrows only one at a time, and checks every
// conversion for overflow, so the wide targets use their own instructions.

#include "pipeline/cpu/vector_math.inl"

inline constexpr int block = 4 * lanes;
using Block = std::array<Real, 4>;
using WordTag = hn::RebindToSigned<RealTag>;
using Words = hn::Vec<WordTag>;
inline constexpr WordTag words;

/// Halves go up. Any value below a half gives 0 or less.
HWY_INLINE Words rounded(Real values) {
  const Real raised = values + splat(0.49999997F);  // With 0.5, this very value would round up.
#if HWY_MAX_BYTES == 64
  return {_mm512_maskz_cvttps_epi32(0xFFFF, raised.raw)};
#elif HWY_MAX_BYTES == 32
  return {_mm256_cvttps_epi32(raised.raw)};
#else
  return hn::ConvertTo(words, raised);
#endif
}

#if HWY_TARGET != HWY_SCALAR
using ByteTag = hn::Repartition<std::uint8_t, RealTag>;
using Bytes = hn::Vec<ByteTag>;
inline constexpr ByteTag bytes;

/// Clamped and rounded to 8 bits. Each word holds four neighbouring lanes of one vector, and the vectors take
/// turns.
HWY_INLINE Words packed_bytes(const Block& values) {
  const hn::Repartition<std::int16_t, RealTag> shorts;
#if HWY_MAX_BYTES >= 32
  const auto first = hn::ReorderDemote2To(shorts, rounded(values[0]), rounded(values[1]));
  const auto second = hn::ReorderDemote2To(shorts, rounded(values[2]), rounded(values[3]));
#if HWY_MAX_BYTES == 64
  return {_mm512_packus_epi16(first.raw, second.raw)};
#else
  return {_mm256_packus_epi16(first.raw, second.raw)};
#endif
#else
  const auto pair = [&](int low) HWY_ATTR {
    const hn::Half<decltype(shorts)> half;
    return hn::DemoteTo(hn::FixedTag<std::uint8_t, 8>(),
                        hn::Combine(shorts, hn::DemoteTo(half, rounded(values[low + 1])),
                                    hn::DemoteTo(half, rounded(values[low]))));
  };
  return hn::BitCast(words, hn::Combine(hn::FixedTag<std::uint8_t, 16>(), pair(2), pair(0)));
#endif
}
#endif

/// `clamp_code`, unless storing does that anyway.
template <class Stored>
HWY_INLINE Real clamp_for(Real value, float max_code) {
  return sizeof(Stored) == 1 ? value : clamp_code(value, max_code);
}

/// Codes are rounded to nearest, and clamped to what their type can hold.
template <class Stored>
HWY_INLINE void store_block(const Block& values, Stored* to) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (sizeof(Stored) == 1) {
    static constexpr auto order = [] {
      std::array<std::int32_t, lanes> from{};
      for (int i = 0; i < lanes; ++i) from[i] = 4 * (i % (lanes / 4)) + i / (lanes / 4);
      return from;
    }();
    const auto codes = hn::BitCast(
        bytes, hn::TableLookupLanes(packed_bytes(values), hn::SetTableIndices(words, order.data())));
    return hn::StoreU(codes, bytes, to);
  }
#endif
#pragma GCC unroll 4
  for (std::ptrdiff_t v = 0; v < 4; ++v) {
    if constexpr (std::is_same_v<Stored, float>) {
      store_samples(values[v], to + v * lanes);
    } else {
      const hn::Rebind<Stored, RealTag> codes;
      hn::StoreU(hn::DemoteTo(codes, rounded(values[v])), codes, to + v * lanes);
    }
  }
}
