// The arithmetic of bodies on four of a back end's `Real`s at a time. The four share a body's branches and
// settings, and each one's latency is hidden by the others.
//
// A back end includes this in a namespace inside its own, which it calls `single` there.

struct Real {
  std::array<single::Real, 4> parts;
};

struct Mask {
  std::array<decltype(single::splat(0) < single::splat(0)), 4> parts;
};

// Returns the expression for each `i`. A lambda could not be forced inline on every compiler.
#define REELAY_RETURN_EACH(Result, expression)                              \
  Result result;                                                            \
  REELAY_UNROLL for (int i = 0; i < 4; ++i) result.parts[i] = (expression); \
  return result

#define REELAY_LIFT_OPERATOR(Result, sign)                      \
  REELAY_SAMPLE_FUNCTION Result operator sign(Real a, Real b) { \
    REELAY_RETURN_EACH(Result, a.parts[i] sign b.parts[i]);     \
  }
REELAY_LIFT_OPERATOR(Real, +)
REELAY_LIFT_OPERATOR(Real, -)
REELAY_LIFT_OPERATOR(Real, *)
REELAY_LIFT_OPERATOR(Real, /)
REELAY_LIFT_OPERATOR(Mask, <)
REELAY_LIFT_OPERATOR(Mask, >)
REELAY_LIFT_OPERATOR(Mask, ==)
#undef REELAY_LIFT_OPERATOR

#define REELAY_LIFT(function)                                          \
  template <std::same_as<Real>... Reals>                               \
  REELAY_SAMPLE_FUNCTION Real function(Reals... arguments) {           \
    REELAY_RETURN_EACH(Real, single::function(arguments.parts[i]...)); \
  }
REELAY_LIFT(mul_add)
REELAY_LIFT(lesser)
REELAY_LIFT(greater)
REELAY_LIFT(magnitude)
REELAY_LIFT(square_root)
REELAY_LIFT(floored)
REELAY_LIFT(saturated)
REELAY_LIFT(quotient)
#undef REELAY_LIFT

REELAY_SAMPLE_FUNCTION Real splat(float value) { REELAY_RETURN_EACH(Real, single::splat(value)); }

REELAY_SAMPLE_FUNCTION Real clamp_code(Real value, float max_code) {
  REELAY_RETURN_EACH(Real, single::clamp_code(value.parts[i], max_code));
}

REELAY_SAMPLE_FUNCTION Real zero_if_smaller(Real value, float least) {
  REELAY_RETURN_EACH(Real, single::zero_if_smaller(value.parts[i], least));
}

REELAY_SAMPLE_FUNCTION Real choose(Mask condition, Real yes, Real no) {
  REELAY_RETURN_EACH(Real, single::choose(condition.parts[i], yes.parts[i], no.parts[i]));
}

REELAY_SAMPLE_FUNCTION bool any(Mask mask) {
  return single::any(single::either(single::either(mask.parts[0], mask.parts[1]),
                                    single::either(mask.parts[2], mask.parts[3])));
}

struct Table {
  REELAY_SAMPLE_FUNCTION Table from(int first) const { return {table.from(first)}; }
  REELAY_SAMPLE_FUNCTION Real at(Real index) const { REELAY_RETURN_EACH(Real, table.at(index.parts[i])); }
  REELAY_SAMPLE_FUNCTION Real entry_at(Real place) const {
    REELAY_RETURN_EACH(Real, table.entry_at(place.parts[i]));
  }
  REELAY_SAMPLE_FUNCTION std::array<Real, 3> color_at(Real place) const {
    std::array<Real, 3> colors;
    REELAY_UNROLL for (int i = 0; i < 4; ++i) {
      const single::Color color = table.color_at(place.parts[i]);
      REELAY_UNROLL for (int c = 0; c < 3; ++c) colors[c].parts[i] = color[c];
    }
    return colors;
  }
  REELAY_SAMPLE_FUNCTION Real at_octave(Real argument) const {
    REELAY_RETURN_EACH(Real, table.at_octave(argument.parts[i]));
  }

  single::Table table;
};

#undef REELAY_RETURN_EACH

#include "filters/core/passes/sample_math.inl"
