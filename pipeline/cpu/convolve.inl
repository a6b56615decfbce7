// Convolutions on a tile, in place.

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

/// The samples across which one instruction shifts.
constexpr int shift_period = lanes == 16 ? 16 : 4;

/// The vector `Shift` samples from an aligned one. Loads that straddle cache lines are slow, so it is made
/// from two that several taps share.
template <int Shift>
HWY_INLINE Real load_shifted(const float* aligned) {
  [[maybe_unused]] constexpr int rest = Shift & (shift_period - 1);
  [[maybe_unused]] const float* low = aligned + Shift - rest;
#if HWY_MAX_BYTES == 64
  // Here shifts compete with the arithmetic, so a quarter of the taps are loads all the same.
  if constexpr (rest != 0 && (Shift < 0 || Shift % 2 == 0)) {
    const auto bits = [](const float* from) HWY_ATTR { return hn::BitCast(words, load_samples(from)).raw; };
    return hn::BitCast(reals,
                       Words{_mm512_maskz_alignr_epi32(0xFFFF, bits(low + shift_period), bits(low), rest)});
  }
#elif HWY_TARGET != HWY_SCALAR
  if constexpr (rest != 0)
    return hn::CombineShiftRightLanes<rest>(reals, load_samples(low + shift_period), load_samples(low));
#endif
  return load_samples(aligned + Shift);
}

/// Adds the pairs of taps from `reached + Step` to the end of that period.
template <int Step, std::size_t Vectors>
HWY_INLINE void add_taps(const float* centre, const auto& kernel, int reached,
                         std::array<Real, Vectors>& sums) {
  if (reached + Step >= std::ssize(kernel)) return;
#pragma GCC unroll 4
  for (std::size_t v = 0; v < Vectors; ++v) {
    const Real pair =
        load_shifted<-Step>(centre + v * lanes - reached) + load_shifted<Step>(centre + v * lanes + reached);
    sums[v] = mul_add(pair, splat(kernel[reached + Step]), sums[v]);
  }
  if constexpr (Step < shift_period) add_taps<Step + 1>(centre, kernel, reached, sums);
}

template <int Vectors>
HWY_INLINE void convolve_vectors(const float* centre, const auto& kernel, float* to) {
  std::array<Real, Vectors> sums;
#pragma GCC unroll 4
  for (int v = 0; v < Vectors; ++v) sums[v] = load_samples(centre + v * lanes) * splat(kernel[0]);
  for (int reached = 0; reached + 1 < std::ssize(kernel); reached += shift_period) {
    // Else GCC keeps loads from round to round, and runs out of registers.
    std::atomic_signal_fence(std::memory_order_acq_rel);
    add_taps<1>(centre, kernel, reached, sums);
  }
#pragma GCC unroll 4
  for (int v = 0; v < Vectors; ++v) store_samples(sums[v], to + v * lanes);
}

HWY_NOINLINE void convolve_across(const float* from, std::span<const float> weights, int count, float* to) {
  with_kernel(weights, [=](const auto kernel) HWY_ATTR {
    constexpr int together = 3;  // Hides the latency of the multiply-adds.
    int x = 0;
    for (; x + (together - 1) * lanes < count; x += together * lanes)
      convolve_vectors<together>(from + x, kernel, to + x);
    for (; x < count; x += lanes) convolve_vectors<1>(from + x, kernel, to + x);
  });
}

/// Gives `finish` each offset into `row_batch` rows, and the sums there. `rows` points to the first one's
/// input, among those above and below it.
template <class Finish>
HWY_NOINLINE void convolve_down(const float* const* rows, std::span<const float> weights, int count,
                                const Finish finish) {
  with_kernel(weights, [=](const auto kernel) HWY_ATTR {
    for (std::ptrdiff_t x = 0; x < count; x += lanes) {
      const auto row = [&](int y) HWY_ATTR { return load_samples(rows[y] + x); };
      Block above{row(0), row(1), row(2), row(3)};
      Block below = above;
      const Real centre = splat(kernel[0]);
      Block sums{above[0] * centre, above[1] * centre, above[2] * centre, above[3] * centre};
      for (int tap = 1; tap < std::ssize(kernel); ++tap) {
        above = {row(-tap), above[0], above[1], above[2]};
        below = {below[1], below[2], below[3], row(row_batch - 1 + tap)};
#pragma GCC unroll 4
        for (int y = 0; y < row_batch; ++y)
          sums[y] = mul_add(above[y] + below[y], splat(kernel[tap]), sums[y]);
      }
      finish(x, sums);
    }
  });
}

/// The first of `row_batch` rows, and the samples from each to the next.
template <class Stored>
struct Batch {
  Stored* first;
  std::ptrdiff_t pitch;
};

/// `rows` are as for `convolve_down`, and `source` is the same batch before it was convolved across.
template <class Stored>
void finish_batch(const Convolution& kernel, const float* const* rows, Batch<float> source, int count,
                  float max_code, Batch<Stored> to) {
  const auto down = [&](auto result_of) HWY_ATTR {
    convolve_down(rows, kernel.y, count, [=](std::ptrdiff_t x, Block sums) REELAY_INLINE_LAMBDA {
#pragma GCC unroll 4
      for (int y = 0; y < row_batch; ++y)
        sums[y] = result_of(load_samples(source.first + y * source.pitch + x), sums[y]);
      store_block(sums, to.first + x, to.pitch);
    });
  };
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

/// Whether `convolve_tile` can write this box itself.
bool takes_whole_batches(const PlaneView& output, const Box& box) {
  return has_plain_rows<std::uint8_t>(output, box.width()) && box.width() % lanes == 0 &&
         box.height() % row_batch == 0;
}

/// Makes `box` from the tile's box around it: in `output`, or without one in the tile, where it may spoil a
/// batch of rows below. Rows pass through a small ring.
void convolve_tile(const Convolution& kernel, float max_code, const Box& box, Workspace& space,
                   const PlaneView* output) {
  const int radius = kernel.radius().y;
  const int ring_rows = 2 * radius + row_batch;
  space.rows.cover({0, 0, box.width(), ring_rows});
  std::array<float*, 2 * Convolution::max_radius + row_batch> ring{};
  for (int i = 0; i < ring_rows; ++i) ring[i] = space.rows.at(0, i);

  for (int y = box.top; y < box.bottom; y += row_batch) {
    for (int i = y == box.top ? 0 : 2 * radius; i < ring_rows; ++i) {
      if (output != nullptr)
        prefetch<Wanted::to_write>(*output, box.left, y + row_batch + i % row_batch, box.width());
      convolve_across(space.tile.at(box.left, y - radius + i), kernel.x, box.width(), ring[i]);
    }
    const Batch<float> own{space.tile.at(box.left, y), space.tile.pitch()};
    const auto finish = [&](auto to)
                            HWY_ATTR { finish_batch(kernel, &ring[radius], own, box.width(), max_code, to); };
    if (output == nullptr) {
      finish(own);
    } else {
      finish(Batch<std::uint8_t>{row_of<std::uint8_t>(*output, box.left, y), output->pitch});
    }
    std::rotate(ring.begin(), ring.begin() + row_batch, ring.begin() + ring_rows);
  }
}

/// Fills the part of `box` that lies outside the plane from the part inside.
void mirror_edges(const TileBuffer& tile, const Box& box, Size plane) {
  const Box inside = box.within(plane);
  for (int y = inside.top; y < inside.bottom; ++y) {
    for (int x = box.left; x < inside.left; ++x) *tile.at(x, y) = *tile.at(mirror(x, plane.width), y);
    for (int x = inside.right; x < box.right; ++x) *tile.at(x, y) = *tile.at(mirror(x, plane.width), y);
  }
  for (int y = box.top; y < box.bottom; ++y) {
    if (y >= inside.top && y < inside.bottom) continue;
    std::copy_n(tile.at(box.left, mirror(y, plane.height)), box.width(), tile.at(box.left, y));
  }
}
