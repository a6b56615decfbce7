// Maps from 8-bit codes to 8-bit codes, which need no floats. Bytes shuffle within 16 entries, so both kinds
// take a code apart into its two nibbles.

using ByteTable = std::array<std::uint8_t, 256>;

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE HWY_MAYBE_UNUSED void map_row(const ByteTable& table, const std::uint8_t* from, int count,
                                         std::uint8_t* to) {
  for (int x = 0; x < count; ++x) to[x] = table[from[x]];
}
#else
HWY_INLINE Bytes look_up(const std::uint8_t* sixteen, Bytes nibbles) {
  return hn::TableLookupBytes(hn::LoadDup128(bytes, sixteen), nibbles);
}

/// For a row of at least a block.
template <class Map>
HWY_INLINE void map_vectors(const std::uint8_t* from, int count, std::uint8_t* to, Map map) {
  const auto map_at = [=](std::ptrdiff_t x) REELAY_INLINE_LAMBDA {
    prefetch<Wanted::to_read>(from + x + bytes_ahead);
    prefetch<Wanted::to_write>(to + x + bytes_ahead);
    const Bytes codes = hn::LoadU(bytes, from + x);
    hn::StoreU(map(hn::ShiftRight<4>(codes), codes & hn::Set(bytes, 15)), bytes, to + x);
  };
  for (std::ptrdiff_t x = 0; x < count - block; x += block) map_at(x);
  map_at(count - block);
}

/// Among `Parts` times 16 entries.
template <int Parts>
HWY_INLINE Bytes look_up_among(const std::uint8_t* entries, Bytes high, Bytes low) {
  if constexpr (Parts == 1) {
    return look_up(entries, low);
  } else {
    const auto is_upper = hn::TestBit(high, hn::Set(bytes, Parts / 2));
    const std::uint8_t* upper = entries + 8 * Parts;
    if constexpr (Parts == 16) {  // Neighbours in a picture are mostly in the same half.
      if (hn::AllFalse(bytes, is_upper)) return look_up_among<Parts / 2>(entries, high, low);
      if (hn::AllTrue(bytes, is_upper)) return look_up_among<Parts / 2>(upper, high, low);
    }
    return hn::IfThenElse(is_upper, look_up_among<Parts / 2>(upper, high, low),
                          look_up_among<Parts / 2>(entries, high, low));
  }
}

HWY_MAYBE_UNUSED HWY_NOINLINE void map_row(const ByteTable& table, const std::uint8_t* from, int count,
                                           std::uint8_t* to) {
  map_vectors(from, count, to, [&](Bytes high, Bytes low) REELAY_INLINE_LAMBDA {
    return look_up_among<16>(table.data(), high, low);
  });
}

/// `floor(code * gain + offset)`, clamped, as a term for each nibble and a carry where their fractions add up
/// to one. That is a quarter of the work of a whole table.
struct ByteLine {
  using Entries = std::array<std::uint8_t, 16>;

  ByteLine(double gain, double offset) {
    const auto to_byte = [](double value) {
      return static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0));
    };
    std::array<double, 16> fractions{};
    for (int low = 0; low < 16; ++low) {
      low_term[low] = to_byte(gain * low);
      fractions[low] = gain * low - low_term[low];
    }
    const auto rank_of = [&](double fraction) {
      return static_cast<std::uint8_t>(
          std::ranges::count_if(fractions, [=](double other) { return other < fraction; }));
    };
    for (int nibble = 0; nibble < 16; ++nibble) {
      const double term = gain * 16 * nibble + offset;
      added[nibble] = to_byte(term);
      taken[nibble] = to_byte(-std::floor(term));
      rank[nibble] = rank_of(fractions[nibble]) + 1;
      without_carry[nibble] = rank_of(std::floor(term) + 1 - term);
    }
  }

  Entries low_term{};
  Entries rank{};   ///< Of the low term's fraction among all sixteen, from 1.
  Entries added{};  ///< This and the rest go by the high nibble.
  Entries taken{};
  Entries without_carry{};  ///< The last such rank.
};

HWY_MAYBE_UNUSED HWY_NOINLINE void map_row(const ByteLine line, const std::uint8_t* from, int count,
                                           std::uint8_t* to) {
  map_vectors(from, count, to, [&](Bytes high, Bytes low) REELAY_INLINE_LAMBDA {
    const hn::RebindToSigned<ByteTag> signs;
    const auto carries = hn::BitCast(signs, look_up(line.rank.data(), low)) >
                         hn::BitCast(signs, look_up(line.without_carry.data(), high));
    const Bytes low_term =
        look_up(line.low_term.data(), low) - hn::BitCast(bytes, hn::VecFromMask(signs, carries));
    return hn::SaturatedSub(hn::SaturatedAdd(low_term, look_up(line.added.data(), high)),
                            look_up(line.taken.data(), high));
  });
}
#endif
