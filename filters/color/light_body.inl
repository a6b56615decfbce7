// Takes colours to other primaries and another transfer curve, in linear light. What those cannot hold is
// clipped.

struct Body {
  using Settings = LightSettings;
  static constexpr int inputs = 3;
  static constexpr Point reach{};

  static REELAY_SAMPLE_FUNCTION Real curve(const auto& site, Settings::Curve which, Real argument) {
    constexpr float steps = Settings::curve_steps;
    const Real place = clamp_code(argument, 1) * splat(steps);
    const Real step = lesser(floored(place), splat(steps - 1));
    const Real index = step + splat(static_cast<float>(which) * (steps + 1));
    const Real below = site.look_up(index);
    return mul_add(site.look_up(index + splat(1)) - below, place - step, below);
  }

  static REELAY_SAMPLE_FUNCTION Real fourth_root(Real light) {
    return square_root(square_root(greater(light, splat(0))));
  }

  static REELAY_SAMPLE_FUNCTION void apply_at(const Settings& settings, const auto& site) {
    Color color = transformed(settings.coding.decode, {site.read(0), site.read(1), site.read(2)});
    for (Real& channel : color) channel = curve(site, Settings::to_light, channel);
    color = transformed(settings.to_primaries, color);
    if (settings.has_gain) {
      // BT.2100's weights, as only HDR has a gain.
      const Real luminance =
          mul_add(color[0], splat(0.2627F), mul_add(color[1], splat(0.678F), color[2] * splat(0.0593F)));
      const Real gain = curve(site, Settings::gain, fourth_root(luminance));
      for (Real& channel : color) channel = channel * gain;
    }
    for (Real& channel : color) channel = curve(site, Settings::to_signal, fourth_root(channel));
    color = transformed(settings.coding.encode, color);
    for (int c = 0; c < 3; ++c) site.write_clamped(c, color[c], settings.coding.max_code);
  }

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run) {
    for (const auto& site : run) apply_at(settings, site);
  }
};
