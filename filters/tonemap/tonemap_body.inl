struct Body {
  using Settings = TonemapSettings;
  static constexpr int inputs = 3;
  static constexpr Point reach{};

  static REELAY_SAMPLE_FUNCTION Real curve(const auto& site, Settings::Curve which, Real position) {
    constexpr float steps = Settings::curve_steps;
    return site.look_up(
        floored(affine(clamp_code(position, 1), steps, static_cast<float>(which) * (steps + 1) + 0.5F)));
  }

  static REELAY_SAMPLE_FUNCTION Real weighted(const Color& color, float red, float blue) {
    return mul_add(color[0], splat(red), mul_add(color[1], splat(1 - red - blue), color[2] * splat(blue)));
  }

  static REELAY_SAMPLE_FUNCTION Real largest(const Color& color) {
    return greater(greater(color[0], color[1]), color[2]);
  }

  /// Mixes in the grey of the same luminance until no channel is negative, which keeps the dominant
  /// wavelength.
  static REELAY_SAMPLE_FUNCTION Color inside_gamut(Color color) {
    const Real gray = greater(weighted(color, 0.2126F, 0.0722F), splat(1e-9F));
    const Real kept = gray / (gray - lesser(lesser(lesser(color[0], color[1]), color[2]), splat(0)));
    for (Real& channel : color) channel = greater(mul_add(channel - gray, kept, gray), splat(0));
    return color;
  }

  /// Evenly spread from a little above -0.5 to a little below 0.5, so that whole codes stay.
  static REELAY_SAMPLE_FUNCTION Real dither(const auto& site) {
    const Real phase = affine(site.x(), 0.7548777F, 0.5698403F * static_cast<float>(site.y));
    return affine(phase - floored(phase), 0.98F, -0.49F);
  }

  static REELAY_SAMPLE_FUNCTION void apply_at(const Settings& settings, const auto& site) {
    Color color = transformed(settings.coding.decode, {site.read(0), site.read(1), site.read(2)});
    for (Real& channel : color) channel = curve(site, Settings::to_light, channel);
    Real gain = splat(1);
    if (settings.is_hlg)
      gain = curve(site, Settings::system_gain, square_root(weighted(color, 0.2627F, 0.0593F)));
    color = inside_gamut(transformed(settings.to_bt709, color));

    // One factor for all three channels keeps their ratios, and so the hue.
    const Real brightest = largest(color) * gain;
    const Real compression =
        curve(site, Settings::compression, square_root(square_root(brightest * splat(settings.per_peak))));
    gain = gain * lesser(compression, splat(1) / greater(brightest, splat(1)));
    for (Real& channel : color) channel = curve(site, Settings::to_signal, square_root(channel * gain));

    color = transformed(settings.coding.encode, color);
    for (int c = 0; c < 3; ++c) site.write_clamped(c, color[c] + dither(site), settings.coding.max_code);
  }

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run) {
    for (const auto& site : run) apply_at(settings, site);
  }
};
