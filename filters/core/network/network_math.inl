// A network's activations, written once for both back ends, as filters/core/passes/sample_math.inl is.

/// Within 1e-7. With u(a) = e^a - 1, u(2a) is u(a) * (2 + u(a)), so a short series for a small part will do.
REELAY_SAMPLE_FUNCTION Real sigmoid(Real value) {
  constexpr int doublings = 8;
  const Real part = lesser(magnitude(value), splat(30)) * splat(1.0F / (1 << doublings));
  Real grown = part * mul_add(mul_add(affine(part, 1.0F / 24, 1.0F / 6), part, splat(0.5F)), part, splat(1));
  for (int i = 0; i < doublings; ++i) grown = grown * (grown + splat(2));
  const Real lower = splat(1) / (grown + splat(2));
  return choose(value < splat(0), lower, splat(1) - lower);
}

/// Any activation but the sigmoid, which is too long for the inner loops.
REELAY_SAMPLE_FUNCTION Real rectified(Real value, Activation activation) {
  if (activation == Activation::relu) return greater(value, splat(0));
  if (activation == Activation::hard_swish) return value * clamp_code(affine(value, 1.0F / 6, 0.5F), 1);
  return value;
}

REELAY_SAMPLE_FUNCTION Real activated(Real value, Activation activation) {
  return activation == Activation::sigmoid ? sigmoid(value) : rectified(value, activation);
}

// A bilinear enlargement takes a quarter from the second nearest pixel: down first, then across.

REELAY_SAMPLE_FUNCTION int second_nearest(int enlarged, int size) {
  return std::clamp(enlarged / 2 + (enlarged % 2 == 0 ? -1 : 1), 0, size - 1);
}

REELAY_SAMPLE_FUNCTION Real leaning(Real nearest, Real second) { return towards(nearest, second, 0.25F); }
