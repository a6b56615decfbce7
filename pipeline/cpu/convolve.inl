// Convolutions of rows of floats.

/// Rows that are convolved downwards together, so that each is loaded once for all of them.
constexpr int row_batch = std::tuple_size_v<Block>;

/// Calls `visit` with a half kernel: as an array if it is short, so that loops unroll and the weights stay in
/// registers.
template <std::size_t Length = 2, class Visit>
HWY_INLINE void with_kernel(std::span<const float> kernel, Visit visit) {
  if constexpr (Length > 7) {
    visit(kernel);
  } else if (kernel.size() == Length) {
    std::array<float, Length> copy;
    std::copy_n(kernel.begin(), Length, copy.begin());
    visit(copy);
  } else {
    with_kernel<Length + 1>(kernel, visit);
  }
}

constexpr int line_floats = cache_line / sizeof(float);

/// The vector `Offset` samples from the start of a cache line. A load that straddles two lines is slow, so
/// such a vector is made from two that several taps share.
template <int Offset>
HWY_INLINE Real load_shifted(const float* line) {
  constexpr int period = lanes == 16 ? 16 : 4;  // The samples across which one instruction shifts.
  [[maybe_unused]] constexpr int rest = Offset & (period - 1);
  [[maybe_unused]] const float* low = line + Offset - rest;
#if HWY_MAX_BYTES == 64
  // Here shifts compete with the arithmetic, so some of the taps are loads all the same.
  if constexpr (rest != 0 && (rest > period / 2 || rest % 2 == 0)) {
    const auto bits = [](const float* from) HWY_ATTR { return hn::BitCast(words, load_samples(from)).raw; };
    return hn::BitCast(reals, Words{_mm512_maskz_alignr_epi32(0xFFFF, bits(low + period), bits(low), rest)});
  }
#elif HWY_TARGET != HWY_SCALAR
  if constexpr (rest != 0 && (Offset & (line_floats - 1)) + lanes > line_floats)
    return hn::CombineShiftRightLanes<rest>(reals, load_samples(low + period), load_samples(low));
#endif
  return load_samples(line + Offset);
}

/// Adds the pairs of taps from `reached + Step` to the end of that line, for vectors from `centre` on.
template <int Step, int... Vector>
HWY_INLINE void add_taps(const float* centre, const auto& kernel, int reached,
                         std::array<Real, sizeof...(Vector)>& sums) {
  if (reached + Step >= std::ssize(kernel)) return;
  const Real weight = splat(kernel[reached + Step]);
  ((sums[Vector] = mul_add(load_shifted<Vector * lanes - Step>(centre - reached) +
                               load_shifted<Vector * lanes + Step>(centre + reached),
                           weight, sums[Vector])),
   ...);
  if constexpr (Step < line_floats) add_taps<Step + 1, Vector...>(centre, kernel, reached, sums);
}

template <int... Vector>
HWY_INLINE void convolve_vectors(const float* centre, const auto& kernel, float* to,
                                 std::integer_sequence<int, Vector...>) {
  std::array sums{load_samples(centre + Vector * lanes) * splat(kernel[0])...};
  for (int reached = 0; reached + 1 < std::ssize(kernel); reached += line_floats) {
    // Else GCC keeps loads from round to round, and runs out of registers.
    if (reached > 0) std::atomic_signal_fence(std::memory_order_acq_rel);
    add_taps<1, Vector...>(centre, kernel, reached, sums);
  }
  (store_samples(sums[Vector], to + Vector * lanes), ...);
}

/// Fastest if `from` begins a cache line.
HWY_NOINLINE void convolve_across(const float* from, std::span<const float> weights, int count, float* to) {
  with_kernel(weights, [=](const auto kernel) REELAY_INLINE_LAMBDA {
    // Enough to hide the latency of the multiply-adds, and whole cache lines.
    constexpr int together = lanes == 16 ? 3 : lanes == 8 ? 2 : 4;
    int x = 0;
    for (; x + (together - 1) * lanes < count; x += together * lanes)
      convolve_vectors(from + x, kernel, to + x, std::make_integer_sequence<int, together>());
    for (; x < count; x += lanes) convolve_vectors(from + x, kernel, to + x, std::integer_sequence<int, 0>());
  });
}

/// The sums at an offset into `row_batch` rows. `rows` points to the first one's input, among those above and
/// below it.
HWY_INLINE Block sums_down(const float* const* rows, const auto& kernel, std::ptrdiff_t x) {
  const auto row = [&](int y) HWY_ATTR { return load_samples(rows[y] + x); };
  Block above{row(0), row(1), row(2), row(3)};
  Block below = above;
  const Real centre = splat(kernel[0]);
  Block sums{above[0] * centre, above[1] * centre, above[2] * centre, above[3] * centre};
  for (int tap = 1; tap < std::ssize(kernel); ++tap) {
    above = {row(-tap), above[0], above[1], above[2]};
    below = {below[1], below[2], below[3], row(row_batch - 1 + tap)};
#pragma GCC unroll 4
    for (int y = 0; y < row_batch; ++y) sums[y] = mul_add(above[y] + below[y], splat(kernel[tap]), sums[y]);
  }
  return sums;
}

using FloatRows = std::array<float*, row_batch>;

struct ByteRows {
  std::uint8_t* first;
  std::ptrdiff_t pitch;
};

/// Stores what `make` gives for each offset, and may overshoot by a vector.
HWY_INLINE void make_batch(const FloatRows& to, int count, auto make) {
  for (std::ptrdiff_t x = 0; x < count; x += lanes) {
    const Block column = make(x);
#pragma GCC unroll 4
    for (int y = 0; y < row_batch; ++y) store_samples(column[y], to[y] + x);
  }
}

/// As `make_row` does.
HWY_INLINE void make_batch(ByteRows to, int count, auto make) {
  for (std::ptrdiff_t next = 0; next < count; next += block) {
    const std::ptrdiff_t x = std::min<std::ptrdiff_t>(next, count - block);
    const std::array columns{make(x), make(x + lanes), make(x + 2 * lanes), make(x + 3 * lanes)};
#pragma GCC unroll 4
    for (int y = 0; y < row_batch; ++y) {
      std::uint8_t* place = to.first + y * to.pitch + x;
      prefetch<Wanted::to_write>(place + row_batch * to.pitch);
      store_block({columns[0][y], columns[1][y], columns[2][y], columns[3][y]}, place);
    }
  }
}

/// `row_batch` rows of a convolution's input.
struct Batch {
  FloatRows own{};
  const float* const* across = nullptr;  ///< The same, convolved across, as `sums_down` takes them.
  int count = 0;
};

/// Stores `finish` of each sample and its sum.
template <class Rows, class Finish>
HWY_NOINLINE void convolve_down(std::span<const float> weights, const Batch batch, const Rows to,
                                const Finish finish) {
  with_kernel(weights, [=](const auto kernel) REELAY_INLINE_LAMBDA {
    make_batch(to, batch.count, [=](std::ptrdiff_t x) REELAY_INLINE_LAMBDA {
      Block sums = sums_down(batch.across, kernel, x);
#pragma GCC unroll 4
      for (int y = 0; y < row_batch; ++y) sums[y] = finish(load_samples(batch.own[y] + x), sums[y]);
      return sums;
    });
  });
}

template <class Rows>
void finish_batch(const Convolution& kernel, const Batch& batch, float max_code, const Rows& to) {
  using Stored = std::conditional_t<std::is_same_v<Rows, ByteRows>, std::uint8_t, float>;
  const auto down = [&](auto finish) HWY_ATTR { convolve_down(kernel.y, batch, to, finish); };
  if (!kernel.unsharp) return down([](Real, Real sum) HWY_ATTR { return sum; });
  const Unsharp unsharp = *kernel.unsharp;
  if (unsharp.threshold == 0) {
    down([=](Real value, Real sum) HWY_ATTR {
      return clamp_for<Stored>(mul_add(value - sum, splat(unsharp.amount), value), max_code);
    });
  } else {
    down([=](Real value, Real sum)
             HWY_ATTR { return clamp_for<Stored>(sharpened(value, sum, unsharp), max_code); });
  }
}
