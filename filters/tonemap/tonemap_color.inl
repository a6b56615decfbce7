struct Body {
  using Settings = TonemapSettings;

  static REELAY_SAMPLE_FUNCTION Real weighted(const Color& color, float red, float blue) {
    return mul_add(color[0], splat(red), mul_add(color[1], splat(1 - red - blue), color[2] * splat(blue)));
  }

  static REELAY_SAMPLE_FUNCTION Real largest(const Color& color) {
    return greater(greater(color[0], color[1]), color[2]);
  }

  /// Mixes in the grey of the same luminance until no channel is negative, which keeps the dominant
  /// wavelength.
  static REELAY_SAMPLE_FUNCTION Color inside_gamut(Color color) {
    const Real lowest = lesser(lesser(lesser(color[0], color[1]), color[2]), splat(0));
    if (!any(lowest < splat(0))) return color;
    const Real gray = greater(weighted(color, 0.2126F, 0.0722F), splat(1e-9F));
    const Real share = quotient(lowest, lowest - gray);
    REELAY_UNROLL for (Real& channel : color) channel = mul_add(gray - channel, share, channel);
    return color;
  }

  static REELAY_SAMPLE_FUNCTION Real light_of(const Settings& settings, Real signal) {
    const Real above = saturated(signal - splat(settings.knee));
    Real factor = splat(settings.factor.back());
    REELAY_UNROLL for (int power = Settings::terms - 2; power >= 0; --power) {
      factor = mul_add(factor, above, splat(settings.factor[power]));
    }
    const Real root = signal * factor;
    return root * root;
  }

  static REELAY_SAMPLE_FUNCTION Color recolored(const Settings& settings, Table table, Color color) {
    REELAY_UNROLL for (Real& channel : color) channel = light_of(settings, saturated(channel));
    Real gain = splat(1);
    if (settings.is_hlg)
      gain = table.from(Settings::system_gain).at_octave(weighted(color, 0.2627F, 0.0593F));
    color = inside_gamut(transformed(settings.to_bt709, color));

    // One factor for all three channels keeps their ratios, and so the hue.
    const Real brightest = largest(color) * gain * splat(1 / Settings::most_light);
    if (any(brightest > splat(settings.uncompressed)))
      gain = gain * table.from(Settings::compression).at_octave(brightest);
    REELAY_UNROLL for (Real& channel : color) {
      channel = table.from(Settings::to_signal).at_octave(channel * gain);
    }
    return color;
  }
};
