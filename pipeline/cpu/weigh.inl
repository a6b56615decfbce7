// Weighted sums of whole vectors along one axis, and the transpose that turns the other axis into that one.

// Narrow vectors go three side by side, so that they share each load of a weight. The widest have the
// registers for four groups at once instead, whose transpose is whole cache lines.
constexpr int groups_at_once = lanes == 16 ? 4 : 1;
constexpr int side_by_side = lanes == 16 ? 1 : lanes == 1 ? AxisWeights::group : 3;
/// The lines, across the axis, that are weighed at once; and so the rows of a band.
constexpr int band = side_by_side * lanes;
/// A vector for each output along the axis.
using Lines = std::array<Real, groups_at_once * AxisWeights::group>;

/// Lane i of the lines becomes consecutive floats at `to + i * pitch`.
HWY_INLINE void store_transposed(Lines lines, float* to, [[maybe_unused]] std::ptrdiff_t pitch) {
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < 4; ++i) store_samples(lines[i], to + i);
#elif HWY_MAX_BYTES >= 64
#pragma GCC unroll 4
  for (int round = 1; round < lanes; round *= 2) {
    const Lines zipped = lines;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < lanes / 2; ++i) {
      lines[i] = hn::ConcatEven(reals, zipped[2 * i + 1], zipped[2 * i]);
      lines[i + lanes / 2] = hn::ConcatOdd(reals, zipped[2 * i + 1], zipped[2 * i]);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < lanes; ++i) store_samples(lines[i], to + i * pitch);
#else
  // Shuffles stay within 128-bit blocks, where they are cheap.
  const Real even_low = hn::InterleaveLower(reals, lines[0], lines[2]);
  const Real odd_low = hn::InterleaveLower(reals, lines[1], lines[3]);
  const Real even_high = hn::InterleaveUpper(reals, lines[0], lines[2]);
  const Real odd_high = hn::InterleaveUpper(reals, lines[1], lines[3]);
  lines = {hn::InterleaveLower(reals, even_low, odd_low), hn::InterleaveUpper(reals, even_low, odd_low),
           hn::InterleaveLower(reals, even_high, odd_high), hn::InterleaveUpper(reals, even_high, odd_high)};
  const hn::FixedTag<float, 4> four;
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
#if HWY_MAX_BYTES == 32
    hn::StoreU(hn::LowerHalf(four, lines[i]), four, to + i * pitch);
    hn::StoreU(hn::UpperHalf(four, lines[i]), four, to + (i + 4) * pitch);
#else
    hn::StoreU(lines[i], four, to + i * pitch);
#endif
  }
#endif
}

using Sums = std::array<Lines, side_by_side>;

template <class Finish>
HWY_INLINE void store_transposed(Sums sums, float* to, std::ptrdiff_t pitch, Finish finish) {
#pragma GCC unroll 4
  for (int v = 0; v < side_by_side; ++v) {
#pragma GCC unroll 16
    for (Real& sum : sums[v]) sum = finish(sum);
    store_transposed(sums[v], to + v * lanes * pitch, pitch);
  }
}

/// The groups that make some outputs, and the inputs that they read.
struct Reach {
  Reach(const AxisWeights& axis, int first_output, int end_output)
      : first_group(first_output / AxisWeights::group),
        end_group(ceil_div(end_output, AxisWeights::group)),
        first_input(axis.first[first_group]),
        end_input(axis.first[end_group - 1] + axis.span) {}

  int first_group;
  int end_group;
  int first_input;
  int end_input;
};

/// The windows of `groups_at_once` groups. Those beyond the reach repeat its last.
class Windows {
 public:
  /// The inputs lie `stride` apart.
  HWY_INLINE Windows(const AxisWeights& axis, const Reach& reach, int first_group, std::ptrdiff_t stride)
      : stride_(stride),
        weights_(axis.window(first_group)),
        start_((axis.first[first_group] - reach.first_input) * stride),
        stairs_(axis.stairs) {
    const int last_group = first_group + groups_at_once - 1;
    if (const SteadyGroups& steady = axis.steady_groups;
        steady.has(first_group) && steady.has(last_group) && last_group < reach.end_group) {
      steady_ = &steady;
      return;
    }
    if (first_group < stairs_.first_group || first_group + groups_at_once > stairs_.end_group) {
      stairs_.begins.fill(0);
      stairs_.ends.fill(axis.span);
    }
    for (int g = 1; g < groups_at_once; ++g) {
      const int group = std::min(first_group + g, reach.end_group - 1);
      input_offsets_[g] = (axis.first[group] - axis.first[first_group]) * stride;
      weight_offsets_[g] = axis.window(group) - weights_;
    }
  }

  /// Weighs `band` lines, from the reach's first input on.
  template <class Stored>
  HWY_INLINE Sums weigh(const Stored* inputs) const {
    inputs += start_;
    if (steady_ == nullptr) return weigh_by_stairs(inputs);
    return steady_->step == 6 ? weigh_steadily<6>(inputs) : weigh_steadily<8>(inputs);
  }

 private:
  /// Those of each group that a tap goes into.
  template <int First, int End>
  struct Outputs {};

  /// Neighbouring groups share the inputs that both read.
  template <int Step, class Stored>
  HWY_INLINE Sums weigh_steadily(const Stored* inputs) const {
    constexpr SteadyShape shape{Step};
    constexpr int span = shape.span(groups_at_once);
    Sums sums;
#pragma GCC unroll 64
    for (int tap = 0; tap < span; ++tap, inputs += stride_) {
#pragma GCC unroll 4
      for (int v = 0; v < side_by_side; ++v) {
        const Real line = load_samples(inputs + v * lanes);
#pragma GCC unroll 16
        for (int output = 0; output < groups_at_once * AxisWeights::group; ++output) {
          if (!shape.counts(output, tap)) continue;
          Real& sum = sums[v][output];
          sum = mul_add(splat(steady_->weights[shape.place(output, tap)]), line,
                        tap == shape.begin(output) ? splat(0) : sum);
        }
      }
    }
    return sums;
  }

  template <class Stored>
  HWY_INLINE Sums weigh_by_stairs(const Stored* inputs) const {
    Sums sums;
#pragma GCC unroll 4
    for (Lines& lines : sums) {
#pragma GCC unroll 16
      for (Real& sum : lines) sum = splat(0);
    }
    std::ptrdiff_t tap = 0;
    const auto add_until = [&]<int First, int End>(int end, Outputs<First, End>) REELAY_INLINE_LAMBDA {
      for (; tap != end; ++tap, inputs += stride_)
        add_tap<First, End>(inputs, weights_ + tap * AxisWeights::group, sums);
    };
    add_until(stairs_.begins[1], Outputs<0, 1>{});
    add_until(stairs_.begins[2], Outputs<0, 2>{});
    add_until(stairs_.begins[3], Outputs<0, 3>{});
    add_until(stairs_.ends[0], Outputs<0, 4>{});
    add_until(stairs_.ends[1], Outputs<1, 4>{});
    add_until(stairs_.ends[2], Outputs<2, 4>{});
    add_until(stairs_.ends[3], Outputs<3, 4>{});
    return sums;
  }

  template <int First, int End, class Stored>
  HWY_INLINE void add_tap(const Stored* inputs, const float* weights, Sums& sums) const {
#pragma GCC unroll 4
    for (int g = 0; g < groups_at_once; ++g) {
      std::array<Real, side_by_side> line;
#pragma GCC unroll 4
      for (int v = 0; v < side_by_side; ++v) line[v] = load_samples(inputs + input_offsets_[g] + v * lanes);
#pragma GCC unroll 4
      for (int i = First; i < End; ++i) {
        const Real weight = splat(weights[weight_offsets_[g] + i]);
#pragma GCC unroll 4
        for (int v = 0; v < side_by_side; ++v) {
          Real& sum = sums[v][g * AxisWeights::group + i];
          sum = mul_add(weight, line[v], sum);
        }
      }
    }
  }

  std::ptrdiff_t stride_;
  // The first group's weights and inputs, and how far from them each group has its own.
  const float* weights_;
  std::ptrdiff_t start_;
  const SteadyGroups* steady_ = nullptr;  ///< If all the groups are among them. The rest is then unused.
  AxisWeights::Stairs stairs_;
  std::array<std::ptrdiff_t, groups_at_once> weight_offsets_{};
  std::array<std::ptrdiff_t, groups_at_once> input_offsets_{};
};
