struct Body {
  using Settings = LutSettings;

  /// The entry at or before a value, and how far the value is from there to the next.
  struct Place {
    Real entry;
    Real share;
  };

  static REELAY_SAMPLE_FUNCTION Place place_of(Real value, const std::array<float, 2>& to_grid, int size) {
    const Real position = clamp_code(affine(value, to_grid[0], to_grid[1]), static_cast<float>(size - 1));
    const Real entry = lesser(floored(position), splat(static_cast<float>(size - 2)));
    return {entry, position - entry};
  }

  static REELAY_SAMPLE_FUNCTION Color through_curves(const Settings& settings, Table table, Color color) {
    REELAY_UNROLL for (int c = 0; c < 3; ++c) {
      const Place place = place_of(color[c], settings.to_curves[c], settings.curve_size);
      const Real index = affine(place.entry, floats_in_color, static_cast<float>(c));
      const Real low = table.at(index);
      color[c] = mul_add(table.from(floats_in_color).at(index) - low, place.share, low);
    }
    return color;
  }

  static REELAY_SAMPLE_FUNCTION void add_share(const Color& corner, Real share, Color& sum) {
    REELAY_UNROLL for (int c = 0; c < 3; ++c) sum[c] = mul_add(corner[c], share, sum[c]);
  }

  /// Tetrahedral: from a cell's first corner to its last, one axis at a time, in the order of the three
  /// shares.
  static REELAY_SAMPLE_FUNCTION Color through_cube(const Settings& settings, Table table, Color color) {
    const auto size = static_cast<float>(settings.cube_size);
    const Color stride{splat(1), splat(size), splat(size * size)};
    Real first = splat(static_cast<float>(settings.curve_size));
    Color share;
    REELAY_UNROLL for (int c = 0; c < 3; ++c) {
      const Place place = place_of(color[c], settings.to_cube[c], settings.cube_size);
      first = mul_add(place.entry, stride[c], first);
      share[c] = place.share;
    }
    const Real most = greater(greater(share[0], share[1]), share[2]);
    const Real least = lesser(lesser(share[0], share[1]), share[2]);
    const Real middle = share[0] + share[1] + share[2] - most - least;
    const Real last = first + splat(1 + size + size * size);
    const Real second =
        first + choose(share[0] == most, stride[0], choose(share[1] == most, stride[1], stride[2]));
    const Real third =
        last - choose(share[2] == least, stride[2], choose(share[1] == least, stride[1], stride[0]));
    color = table.color_at(first);
    REELAY_UNROLL for (Real& channel : color) channel = channel * (splat(1) - most);
    add_share(table.color_at(second), most - middle, color);
    add_share(table.color_at(third), middle - least, color);
    add_share(table.color_at(last), least, color);
    return color;
  }

  static REELAY_SAMPLE_FUNCTION Color recolored(const Settings& settings, Table table, Color given) {
    Color color = given;
    if (settings.curve_size > 0) color = through_curves(settings, table, color);
    if (settings.cube_size > 0) color = through_cube(settings, table, color);
    if (settings.strength < 1) {
      REELAY_UNROLL for (int c = 0; c < 3; ++c) color[c] = towards(given[c], color[c], settings.strength);
    }
    return color;
  }
};
