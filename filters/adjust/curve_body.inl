struct Body {
  using Settings = CurveSettings;
  static constexpr int inputs = 1;
  static constexpr Point reach{};

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const Site& site) {
    // A file may hold codes beyond its depth.
    site.write(0, site.look_up(lesser(site.read(0), splat(settings.max_code))));
  }
};
