// Where a colour lies among a table's entries. Both of this folder's bodies include this.

/// The entry at or before a value, and how far the value is from there to the next.
struct Place {
  Real entry;
  Real share;
};

REELAY_SAMPLE_FUNCTION Place place_of(const Color& color, int c, const LutSettings::Grid& grid) {
  const auto [gain, offset] = grid.to_position[c];
  const Real position = clamp_code(affine(color[c], gain, offset), grid.furthest);
  const Real entry = floored(position);
  return {entry, position - entry};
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
    const Place place = place_of(color, c, cube);
    first = mul_add(place.entry, stride[c], first);
    share[c] = place.share;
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
