#include "filters/lut/grid_math.inl"

struct Body {
  using Settings = LutSettings;

  static REELAY_SAMPLE_FUNCTION Color through_curves(const Settings& settings, Table table, Color color) {
    REELAY_UNROLL for (int c = 0; c < 3; ++c) {
      const Real position = position_of(color, c, settings.curves);
      const Real entry = lesser(floored(position), splat(settings.curves.size - 2));
      const Real index = affine(entry, floats_in_color, static_cast<float>(c));
      const Real low = table.at(index);
      color[c] = mul_add(table.from(floats_in_color).at(index) - low, position - entry, low);
    }
    return color;
  }

  static REELAY_SAMPLE_FUNCTION Color through_cube(const Settings& settings, Table table, Color color) {
    const std::array<Corner, 4> corners = corners_around(color, settings.cube, settings.curves.size);
    color = table.color_at(corners[0].place);
    REELAY_UNROLL for (Real& channel : color) channel = channel * corners[0].weight;
    REELAY_UNROLL for (int i = 1; i < 4; ++i) {
      const Color entry = table.color_at(corners[i].place);
      REELAY_UNROLL for (int c = 0; c < 3; ++c) color[c] = mul_add(entry[c], corners[i].weight, color[c]);
    }
    return color;
  }

  static REELAY_SAMPLE_FUNCTION Color recolored(const Settings& settings, Table table, Color color) {
    Color kept;  // Scaled here, since the GPU would make a plain copy before it knows which body runs.
    REELAY_UNROLL for (int c = 0; c < 3; ++c) kept[c] = color[c] * splat(1 - settings.strength);
    if (settings.curves.size > 0) color = through_curves(settings, table, color);
    if (settings.cube.size > 0) color = through_cube(settings, table, color);
    if (settings.strength < 1) {
      REELAY_UNROLL for (int c = 0; c < 3; ++c) color[c] =
          mul_add(color[c], splat(settings.strength), kept[c]);
    }
    return color;
  }
};
