// A resample that needs no transpose, because it has at most four taps, and along the rows the same ones for
// nearly every output. Shifting chroma and halving it are such.

using FourWeights = std::array<float, 4>;

/// `input` gives each tap's samples.
template <class Input>
HWY_INLINE Real weigh_four(const FourWeights& weights, Input input) {
  Real sum = splat(weights[0]) * input(0);
#pragma GCC unroll 3
  for (std::ptrdiff_t tap = 1; tap < 4; ++tap) sum = mul_add(splat(weights[tap]), input(tap), sum);
  return sum;
}

HWY_NOINLINE void weigh_four_down(const FourWeights weights, const std::uint8_t* top, std::ptrdiff_t pitch,
                                  int count, float* to) {
  make_row(to, count, [=](std::ptrdiff_t x) REELAY_INLINE_LAMBDA {
    return weigh_four(weights, [=](std::ptrdiff_t tap)
                                   REELAY_INLINE_LAMBDA { return load_samples(top + tap * pitch + x); });
  });
}

template <int Step, class Stored>
HWY_NOINLINE void weigh_four_across(const FourWeights weights, const float* from, int count, float max_code,
                                    Stored* to) {
  const auto sums_at = [=](std::ptrdiff_t x) REELAY_INLINE_LAMBDA {
    return weigh_four(weights,
                      [=](std::ptrdiff_t tap) REELAY_INLINE_LAMBDA { return load_samples(from + x + tap); });
  };
  make_row(to, count, [=](std::ptrdiff_t x) REELAY_INLINE_LAMBDA {
    Real sums = sums_at(x * Step);
#if HWY_TARGET != HWY_SCALAR
    // Dropping every second sum is cheaper than picking out the samples.
    if constexpr (Step == 2) sums = hn::ConcatEven(reals, sums_at(x * Step + lanes), sums);
#endif
    return clamp_for<Stored>(sums, max_code);
  });
}

/// Says whether the resample is of this kind, from plain bytes to plain rows of `Stored`.
template <class Stored>
bool write_short_resample(const Resample& resample, const BoundJob& bound, const Box& box, Workspace& space) {
  constexpr int most_uneven = 8;
  const auto& across = resample.x.four_taps;
  const AxisWeights::EvenOutputs even = resample.x.even_outputs;
  const int begin = std::clamp(even.begin, box.left, box.right);
  const int end = std::clamp(even.end, begin, box.right);
  const PlaneView& input = bound.inputs[0];
  if (across.empty() || resample.y.four_taps.empty() || (even.step != 1 && even.step != 2) ||
      box.width() - (end - begin) > most_uneven || !has_plain_rows<std::uint8_t>(input, end - begin) ||
      !has_plain_rows<Stored>(bound.output(), end - begin)) {
    return false;
  }
  const auto [leftmost, rightmost] = std::ranges::minmax(std::span(across).subspan(box.left, box.width()), {},
                                                         &AxisWeights::FourTaps::first);
  const int left = leftmost.first;
  const int count = rightmost.first + 4 - left;
  const auto max_code = static_cast<float>(bound.job->max_code);
  space.tile.cover({left, 0, left + count, 1});
  const auto weigh_even = even.step == 1 ? weigh_four_across<1, Stored> : weigh_four_across<2, Stored>;

  for (int y = box.top; y < box.bottom; ++y) {
    const AxisWeights::FourTaps& down = resample.y.four_taps[y];
    weigh_four_down(down.weights, row_of<std::uint8_t>(input, left, down.first), input.pitch, count,
                    space.tile.at(left, 0));
    Stored* const row = row_of<Stored>(bound.output(), 0, y);
    weigh_even(across[begin].weights, space.tile.at(across[begin].first, 0), end - begin, max_code,
               row + begin);
    const auto weigh_one = [&](int x) HWY_ATTR {
      const float* sums = space.tile.at(across[x].first, 0);
      const Real value = clamp_code(
          weigh_four(across[x].weights, [&](std::ptrdiff_t tap) HWY_ATTR { return splat(sums[tap]); }),
          max_code);
      row[x] = sizeof(Stored) == 1 ? static_cast<Stored>(hn::GetLane(rounded(value)))
                                   : static_cast<Stored>(hn::GetLane(value));
    };
    for (int x = box.left; x < begin; ++x) weigh_one(x);
    for (int x = end; x < box.right; ++x) weigh_one(x);
  }
  return true;
}
