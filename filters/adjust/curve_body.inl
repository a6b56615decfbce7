struct Body {
  using Settings = CurveSettings;
  static constexpr int inputs = 1;
  static constexpr Point reach{};
  static constexpr bool is_curve = true;

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run) {
    // A file may hold codes beyond its depth.
    for (const auto& site : run) site.write(0, site.look_up(lesser(site.read(0), splat(settings.max_code))));
  }
};
