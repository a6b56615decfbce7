// Convolutions on a tile, in place.

/// Rows that are convolved downwards together, so that each is loaded once for all of them.
constexpr int row_batch = 4;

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

/// The vector at `four + Shift`. Loads that straddle cache lines are slow, so it is made from two that
/// several taps share.
template <int Shift>
HWY_INLINE Real load_shifted(const float* four) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (Shift % 4 != 0)
    return hn::CombineShiftRightLanes<Shift>(reals, load_samples(four + 4), load_samples(four));
#endif
  return load_samples(four + Shift);
}

template <int Vectors>
HWY_INLINE void convolve_vectors(const float* centre, const auto& kernel, float* to) {
  std::array<Real, Vectors> sums;
#pragma GCC unroll 4
  for (int v = 0; v < Vectors; ++v) sums[v] = load_samples(centre + v * lanes) * splat(kernel[0]);
  for (int reached = 0; reached + 1 < std::ssize(kernel); reached += 4) {
    const auto add_tap = [&]<int Step>(std::integral_constant<int, Step>) HWY_ATTR
        __attribute__((always_inline)) {
          if (reached + Step >= std::ssize(kernel)) return;
#pragma GCC unroll 4
          for (int v = 0; v < Vectors; ++v) {
            const Real pair = load_shifted<4 - Step>(centre + v * lanes - reached - 4) +
                              load_shifted<Step>(centre + v * lanes + reached);
            sums[v] = mul_add(pair, splat(kernel[reached + Step]), sums[v]);
          }
        };
    add_tap(std::integral_constant<int, 1>{});
    add_tap(std::integral_constant<int, 2>{});
    add_tap(std::integral_constant<int, 3>{});
    add_tap(std::integral_constant<int, 4>{});
  }
#pragma GCC unroll 4
  for (int v = 0; v < Vectors; ++v) store_samples(sums[v], to + v * lanes);
}

HWY_NOINLINE void convolve_across(const float* from, std::span<const float> weights, int count, float* to) {
  with_kernel(weights, [=](const auto kernel) HWY_ATTR {
    constexpr int together = 2;  // Hides the latency of the multiply-adds.
    int x = 0;
    for (; x + (together - 1) * lanes < count; x += together * lanes)
      convolve_vectors<together>(from + x, kernel, to + x);
    for (; x < count; x += lanes) convolve_vectors<1>(from + x, kernel, to + x);
  });
}

/// Gives `finish` the place and the value of every vector of `row_batch` rows from `to` on.
/// `rows` points to the first one's input, among those above and below it.
template <class Finish>
HWY_NOINLINE void convolve_down(const float* const* rows, std::span<const float> weights, int count,
                                float* to, std::ptrdiff_t pitch, Finish finish) {
  with_kernel(weights, [=](const auto kernel) HWY_ATTR {
    for (std::ptrdiff_t x = 0; x < count; x += lanes) {
      const auto row = [&](int y) HWY_ATTR { return load_samples(rows[y] + x); };
      std::array above{row(0), row(1), row(2), row(3)};
      std::array below = above;
      const Real centre = splat(kernel[0]);
      std::array sums{above[0] * centre, above[1] * centre, above[2] * centre, above[3] * centre};
      for (int tap = 1; tap < std::ssize(kernel); ++tap) {
        above = {row(-tap), above[0], above[1], above[2]};
        below = {below[1], below[2], below[3], row(row_batch - 1 + tap)};
#pragma GCC unroll 4
        for (int y = 0; y < row_batch; ++y)
          sums[y] = mul_add(above[y] + below[y], splat(kernel[tap]), sums[y]);
      }
#pragma GCC unroll 4
      for (int y = 0; y < row_batch; ++y) finish(to + y * pitch + x, sums[y]);
    }
  });
}

/// Makes `box` of the tile from the box around it, and may spoil a batch of rows below. Rows pass through a
/// small ring.
void convolve_tile(const Convolution& kernel, float max_code, const Box& box, Workspace& space) {
  const int radius = kernel.radius().y;
  const int ring_rows = 2 * radius + row_batch;
  space.rows.cover({0, 0, box.width(), ring_rows});
  std::array<float*, 2 * Convolution::max_radius + row_batch> ring{};
  for (int i = 0; i < ring_rows; ++i) ring[i] = space.rows.at(0, i);

  for (int y = box.top; y < box.bottom; y += row_batch) {
    for (int i = y == box.top ? 0 : 2 * radius; i < ring_rows; ++i)
      convolve_across(space.tile.at(box.left, y - radius + i), kernel.x, box.width(), ring[i]);
    const auto down = [&](auto finish) HWY_ATTR {
      convolve_down(&ring[radius], kernel.y, box.width(), space.tile.at(box.left, y), space.tile.pitch(),
                    finish);
    };
    if (kernel.unsharp) {
      down([max_code, unsharp = *kernel.unsharp](float* place, Real sum) HWY_ATTR {
        store_samples(clamp_code(sharpened(load_samples(place), sum, unsharp), max_code), place);
      });
    } else {
      down([](float* place, Real sum) HWY_ATTR { store_samples(sum, place); });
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
