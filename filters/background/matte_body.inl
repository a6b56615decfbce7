// One component of a picture in front of another, by a matte.

struct Body {
  using Settings = MatteSettings;
  static constexpr int inputs = 3;
  static constexpr Point reach{};
  enum Input { kept, ground, matte };

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run) {
    const float per_code = settings.cuts ? 1 : 1 / settings.max_code;
    for (const auto& site : run) {
      const Real share = lesser(site.read(matte) * splat(per_code), splat(1));
      site.write_clamped(0, mul_add(site.read(kept) - site.read(ground), share, site.read(ground)),
                         settings.max_code);
    }
  }
};
