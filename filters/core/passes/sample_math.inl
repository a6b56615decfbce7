// Arithmetic on samples, written once for both back ends so that they give the same bits.
//
// A back end includes this inside its own namespace, after it has defined `REELAY_SAMPLE_FUNCTION`, the type
// `Real` (a float or a vector of them), and `splat`, `mul_add`, `lesser`, `greater`, `clamp_code` (to between
// 0 and a float), `floored` and `zero_if_smaller`.

REELAY_SAMPLE_FUNCTION Real affine(Real value, float gain, float offset) {
  return mul_add(value, splat(gain), splat(offset));
}

REELAY_SAMPLE_FUNCTION Real towards(Real from, Real to, float share) {
  return mul_add(to - from, splat(share), from);
}

REELAY_SAMPLE_FUNCTION Real sharpened(Real value, Real blurred, Unsharp unsharp) {
  return mul_add(zero_if_smaller(value - blurred, unsharp.threshold), splat(unsharp.amount), value);
}

REELAY_SAMPLE_FUNCTION Real mixed(const MixRule& rule, Real own, Real sum) {
  if (rule.kind == MixRule::Kind::affine) return affine(own, rule.gain, rule.offset) + sum;
  if (rule.kind == MixRule::Kind::unsharp) return sharpened(own, sum, rule.unsharp);
  return mul_add(own - splat(rule.offset), sum, splat(rule.offset));
}

// A blend has two steps, so that it needs no memory beside its result. The input has been faded to `clear`
// where it covers less than 1.

REELAY_SAMPLE_FUNCTION Real uncovered(Real ground, Real coverage, float clear, float opacity) {
  return mul_add(mul_add(ground - splat(clear), coverage, splat(clear)), splat(-opacity), ground);
}

REELAY_SAMPLE_FUNCTION Real uncovered(Real ground, float opacity) {
  return mul_add(ground, splat(-opacity), ground);
}

REELAY_SAMPLE_FUNCTION Real covered(Real uncovered_ground, Real input, float opacity, float max_code) {
  return clamp_code(mul_add(input, splat(opacity), uncovered_ground), max_code);
}

// Of the two luma pixels that a chroma sample spans, the first leans towards the sample before it and the
// second towards the one after it. These are the shares for a `Siting` value.
REELAY_SAMPLE_FUNCTION float share_of_previous(int siting) { return 0.25F * static_cast<float>(siting); }
REELAY_SAMPLE_FUNCTION float share_of_next(int siting) { return 0.5F - share_of_previous(siting); }

/// Luma where a chroma sample sits, from the two pixels that it spans and their neighbours. Sums of codes are
/// exact either way round.
REELAY_SAMPLE_FUNCTION Real at_chroma(Real previous, Real first, Real second, Real next, int siting) {
  const Real early = towards(first, next, share_of_previous(siting));
  return (early + towards(second, previous, share_of_next(siting))) * splat(0.5F);
}

/// The three components of a colour.
using Color = std::array<Real, 3>;

REELAY_SAMPLE_FUNCTION Real transformed(const std::array<float, 4>& row, const Color& color) {
  return mul_add(color[2], splat(row[2]), mul_add(color[1], splat(row[1]), affine(color[0], row[0], row[3])));
}

REELAY_SAMPLE_FUNCTION Color transformed(const ColorRows& rows, const Color& color) {
  return {transformed(rows[0], color), transformed(rows[1], color), transformed(rows[2], color)};
}

/// Evenly spread from a little above -0.5 to a little below 0.5, so that whole codes stay.
REELAY_SAMPLE_FUNCTION Real dither_at(Real x, int y) {
  const Real phase = affine(x, 0.7548777F, 0.5698403F * static_cast<float>(y));
  return affine(phase - floored(phase), 0.98F, -0.49F);
}
