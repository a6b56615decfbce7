// One colour component of a picture over a ground that is not opaque either: each counts by its share of the
// alpha that results (Porter and Duff's "over"). The pass's value is the top's opacity.

struct Body {
  using Settings = OverSettings;
  static constexpr int inputs = 4;
  static constexpr Point reach{};
  enum Input { top, top_alpha, ground, ground_alpha };

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run) {
    const float per_code = 1 / settings.max_code;
    const Real clear = splat(settings.clear);
    for (const auto& site : run) {
      const Real above = site.read(top_alpha) * splat(per_code * run.value);
      const Real below = site.read(ground_alpha) * splat(per_code) * (splat(1) - above);
      const Real sum = mul_add(site.read(top) - clear, splat(run.value), (site.read(ground) - clear) * below);
      const Real joined = sum / greater(above + below, splat(1e-9F)) + clear;
      site.write_clamped(0, choose(splat(0) < above, joined, site.read(ground)), settings.max_code);
    }
  }
};
