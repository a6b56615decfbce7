// The table of a body, as filters/core/passes/color_body.hpp describes it.

struct Table {
  HWY_INLINE Table from(int first) const { return {entries + first}; }

  HWY_INLINE Real at(Real index) const { return entry_at(index + splat(whole_origin)); }

  HWY_INLINE Real entry_at(Real place) const { return gathered(whole(place)); }

  HWY_INLINE Color color_at(Real place) const {
    const Words first = hn::ShiftLeft<2>(whole(place));
    static_assert(floats_in_color == 1 << 2);
    return {gathered(first), from(1).gathered(first), from(2).gathered(first)};
  }

  HWY_INLINE Real at_octave(Real argument) const {
    const Words bits = hn::BitCast(words, lesser(greater(argument, splat(Octaves::least)), splat(1)));
    return gathered(hn::ShiftRight<Octaves::dropped_bits>(bits) - hn::Set(words, Octaves::first));
  }

  static HWY_INLINE Words whole(Real place) { return hn::BitCast(words, place) & hn::Set(words, 0x7FFFFF); }

  HWY_INLINE Real gathered(Words indexes) const { return hn::GatherIndex(reals, entries, indexes); }

  const float* entries;
};
