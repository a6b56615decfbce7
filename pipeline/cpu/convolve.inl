// Convolutions on a tile, in place.

/// Where each tap's input lies for the first sample of a row, from the far left or top on.
using TapRows = std::array<const float*, 2 * Convolution::max_radius + 1>;

template <int Vectors, class Finish>
HWY_INLINE void convolve_vectors(const float* const* centre, std::span<const float> kernel, int x,
                                 Finish finish) {
  std::array<Real, Vectors> sums;
#pragma GCC unroll 4
  for (int v = 0; v < Vectors; ++v) sums[v] = load_samples(centre[0] + x + v * lanes) * splat(kernel[0]);
  for (std::ptrdiff_t tap = 1; tap < std::ssize(kernel); ++tap) {
    const float* before = centre[-tap] + x;
    const float* after = centre[tap] + x;
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      sums[v] = mul_add(load_samples(before + v * lanes) + load_samples(after + v * lanes),
                        splat(kernel[tap]), sums[v]);
    }
  }
#pragma GCC unroll 4
  for (int v = 0; v < Vectors; ++v) finish(x + v * lanes, sums[v]);
}

/// Gives `finish` the position and the value of every vector of the row.
template <class Finish>
HWY_INLINE void convolve_row(const TapRows& taps, std::span<const float> kernel, int count, Finish finish) {
  constexpr int together = 4;  // Hides the latency of the multiply-adds.
  const float* const* centre = &taps[kernel.size() - 1];
  int x = 0;
  for (; x + (together - 1) * lanes < count; x += together * lanes)
    convolve_vectors<together>(centre, kernel, x, finish);
  for (; x < count; x += lanes) convolve_vectors<1>(centre, kernel, x, finish);
}

/// Makes `box` of the tile from the box around it. Rows pass through a ring, which stays in the first-level
/// cache.
void convolve_tile(const Convolution& kernel, float max_code, const Box& box, Workspace& space) {
  const Point radius = kernel.radius();
  const int ring_rows = 2 * radius.y + 1;
  const int count = box.width();
  space.rows.cover({0, 0, count, ring_rows});
  TapRows across{};
  TapRows down{};
  for (int y = box.top - radius.y, slot = 0; y < box.bottom + radius.y; ++y, slot = (slot + 1) % ring_rows) {
    const float* source = space.tile.at(box.left - radius.x, y);
    for (int tap = 0; tap <= 2 * radius.x; ++tap) across[tap] = source + tap;
    float* newest = space.rows.at(0, slot);
    convolve_row(across, kernel.x, count, [=](int x, Real sum) HWY_ATTR { store_samples(sum, newest + x); });
    std::copy_n(down.begin() + 1, ring_rows - 1, down.begin());
    down[ring_rows - 1] = newest;
    if (y - radius.y < box.top) continue;

    float* row = space.tile.at(box.left, y - radius.y);
    if (kernel.unsharp) {
      convolve_row(down, kernel.y, count, [=, unsharp = *kernel.unsharp](int x, Real sum) HWY_ATTR {
        store_samples(clamp_code(sharpened(load_samples(row + x), sum, unsharp), max_code), row + x);
      });
    } else {
      convolve_row(down, kernel.y, count, [=](int x, Real sum) HWY_ATTR { store_samples(sum, row + x); });
    }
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
