// A cube whose entries are the lumas of its colours, so that most of a picture's samples load one float for
// each corner instead of three.

#include "filters/lut/grid_math.inl"

struct Body {
  using Settings = LutLumaSettings;

  static REELAY_SAMPLE_FUNCTION Color recolored(const Settings& settings, Table table, Color color) {
    const std::array<Corner, 4> corners = corners_around(color, settings, 0);
    Real luma = table.entry_at(corners[0].place) * corners[0].weight;
    REELAY_UNROLL for (int i = 1; i < 4; ++i) {
      luma = mul_add(table.entry_at(corners[i].place), corners[i].weight, luma);
    }
    return {luma, luma, luma};
  }
};
