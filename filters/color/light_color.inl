// Takes colours to other primaries and another transfer curve, in linear light. What those cannot hold is
// clipped.

struct Body {
  using Settings = LightSettings;

  static REELAY_SAMPLE_FUNCTION Real curve(Table table, Settings::Curve which, Real argument) {
    constexpr float steps = Settings::curve_steps;
    const Real place = saturated(argument) * splat(steps);
    const Real step = lesser(floored(place), splat(steps - 1));
    const Table curve = table.from(which * (Settings::curve_steps + 1));
    const Real below = curve.at(step);
    return mul_add(curve.from(1).at(step) - below, place - step, below);
  }

  static REELAY_SAMPLE_FUNCTION Real fourth_root(Real light) {
    return square_root(square_root(greater(light, splat(0))));
  }

  static REELAY_SAMPLE_FUNCTION Color recolored(const Settings& settings, Table table, Color color) {
    REELAY_UNROLL for (Real& channel : color) channel = curve(table, Settings::to_light, channel);
    color = transformed(settings.to_primaries, color);
    if (settings.has_gain) {
      // BT.2100's weights, as only HDR has a gain.
      const Real luminance =
          mul_add(color[0], splat(0.2627F), mul_add(color[1], splat(0.678F), color[2] * splat(0.0593F)));
      const Real gain = curve(table, Settings::gain, fourth_root(luminance));
      REELAY_UNROLL for (Real& channel : color) channel = channel * gain;
    }
    REELAY_UNROLL for (Real& channel : color) {
      channel = curve(table, Settings::to_signal, fourth_root(channel));
    }
    return color;
  }
};
