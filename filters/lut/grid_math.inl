// Where a colour lies among a table's entries. Both of this folder's bodies include this.

REELAY_SAMPLE_FUNCTION Real position_of(const Color& color, int c, const LutSettings::Grid& grid) {
  const auto [gain, offset] = grid.to_position[c];
  return clamp_code(affine(color[c], gain, offset), grid.furthest);
}

struct Corner {
  Real place;  ///< From `whole_origin` on.
  Real weight;
};

/// Tetrahedral: from a cell's first corner to its last, one axis at a time, in the order of the three shares.
/// The table has `skipped` entries before the cube.
REELAY_SAMPLE_FUNCTION std::array<Corner, 4> corners_around(const Color& color, const LutSettings::Grid& cube,
                                                            float skipped) {
  const Color stride{splat(1), splat(cube.size), splat(cube.size * cube.size)};
  Real first = splat(whole_origin + skipped);
  Color share;
  REELAY_UNROLL for (int c = 0; c < 3; ++c) {
    const Real position = position_of(color, c, cube);
    const Real entry = floored(position);
    first = mul_add(entry, stride[c], first);
    share[c] = position - entry;
  }
  const auto red_leads = share[0] > share[1];
  const Real high = greater(share[0], share[1]);
  const Real low = lesser(share[0], share[1]);
  const Real most = greater(high, share[2]);
  const Real middle = greater(low, lesser(high, share[2]));
  const Real least = lesser(low, share[2]);
  const Real last = first + splat(1 + cube.size + cube.size * cube.size);
  const Real second = first + choose(high < share[2], stride[2], choose(red_leads, stride[0], stride[1]));
  const Real third = last - choose(share[2] < low, stride[2], choose(red_leads, stride[1], stride[0]));
  return {{{first, splat(1) - most}, {second, most - middle}, {third, middle - least}, {last, least}}};
}
