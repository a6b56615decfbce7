// Rows of a plane, to and from floats.

#include "pipeline/cpu/narrowing.inl"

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

template <class Stored>
HWY_INLINE Stored* row_of(const PlaneView& view, int x, int y) {
  return reinterpret_cast<Stored*>(view.at(x, y));
}

inline constexpr int rows_ahead = 3;

/// `count` samples from (x, y) on. Touches nothing beyond them.
HWY_MAYBE_UNUSED HWY_NOINLINE void load_row(const PlaneView& view, int x, int y, int count,
                                            float* HWY_RESTRICT to) {
  with_sample_type(view.sample, [&]<class Stored>(Stored) HWY_ATTR {
    const auto* HWY_RESTRICT from = row_of<Stored>(view, x, y);
    if (view.is_contiguous() && count >= lanes) {
      prefetch<Wanted::to_read>(view, x, y + rows_ahead, count);
#pragma GCC unroll 4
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

/// Columns beyond the plane repeat its edge, as far as a vector can reach, so that every lane holds a real
/// code.
HWY_MAYBE_UNUSED void load_padded_row(const PlaneView& input, int left, int right, int y, float* to) {
  const int first = std::max(left, 0);
  const int end = std::min(right, input.size.width);
  load_row(input, first, y, end - first, to + (first - left));
  std::fill(to, to + (first - left), to[first - left]);
  std::fill(to + (end - left), to + (right - left), to[end - left - 1]);
}

/// Stores what `make` gives for each offset into a row of at least a block.
/// Neither goes beyond `count`; instead some offsets come twice, so `make` must not read `to`.
template <class Stored, class Make>
HWY_INLINE void make_row(Stored* to, int count, Make make) {
  for (std::ptrdiff_t next = 0; next < count; next += block) {
    const std::ptrdiff_t x = std::min<std::ptrdiff_t>(next, count - block);
    if constexpr (sizeof(Stored) == 1) prefetch<Wanted::to_write>(to + x + bytes_ahead);
    store_block({make(x), make(x + lanes), make(x + 2 * lanes), make(x + 3 * lanes)}, to + x);
  }
}

/// Rounds to nearest and writes `count` samples from (x, y) on, and nothing else. There must be a
/// block to read.
HWY_MAYBE_UNUSED HWY_NOINLINE void store_row(const float* from, int count, const PlaneView& view, int x,
                                             int y) {
  with_sample_type(view.sample, [&]<class Stored>(Stored) HWY_ATTR {
    const auto narrow = [=](int start, int length, Stored* codes) HWY_ATTR {
      make_row(codes, length, [=](std::ptrdiff_t i) HWY_ATTR { return load_samples(from + start + i); });
    };
    auto* HWY_RESTRICT to = row_of<Stored>(view, x, y);
    if (view.is_contiguous() && count >= block) {
      prefetch<Wanted::to_write>(view, x, y + rows_ahead, count);
      return narrow(0, count, to);
    }
    const std::ptrdiff_t step = view.step / std::ptrdiff_t{sizeof(Stored)};
    const auto scale = static_cast<Stored>(1 << view.shift);
    constexpr int batch = 256;
    std::array<Stored, batch> codes;
    for (int start = 0; start < count; start += batch) {
      const int length = std::min(batch, count - start);
      narrow(start, std::max(length, block), codes.data());
#pragma GCC unroll 4
      for (int i = 0; i < length; ++i) to[(start + i) * step] = static_cast<Stored>(codes[i] * scale);
    }
  });
}

/// Whether loops can work on the plane's own memory. They have a variant for 8 bits, where conversions would
/// otherwise take most of the time, and one for floats.
template <class Stored>
HWY_INLINE bool has_plain_rows(const PlaneView& view, int count) {
  return view.is_contiguous() && sample_bytes(view.sample) == sizeof(Stored) && count >= block;
}

/// Calls `visit` with the `count` samples from (x, y) on: where they are, or else as floats in `spare`.
template <class Visit>
HWY_INLINE void with_row(const PlaneView& view, int x, int y, int count, float* spare, Visit visit) {
  if (has_plain_rows<std::uint8_t>(view, count)) {
    prefetch<Wanted::to_read>(view, x, y + rows_ahead, count);
    return visit(row_of<std::uint8_t>(view, x, y));
  }
  const bool in_place = has_plain_rows<float>(view, count);
  if (!in_place) load_row(view, x, y, count, spare);
  visit(in_place ? row_of<float>(view, x, y) : spare);
}
