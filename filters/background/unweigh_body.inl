// Weighted sums of three components, divided by the sum of the weights.

struct Body {
  using Settings = UnweighSettings;
  static constexpr int inputs = 4;
  static constexpr Point reach{};
  static constexpr int weight = 3;

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run) {
    for (const auto& site : run) {
      for (int c = 0; c < 3; ++c) site.write_clamped(c, site.read(c) / site.read(weight), settings.max_code);
    }
  }
};
