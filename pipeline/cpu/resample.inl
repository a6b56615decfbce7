// The resample head. Both axes are weighted sums of whole vectors, because a band of rows is transposed in
// between.

/// Vectors that share each load of a weight.
constexpr int side_by_side = lanes == 1 ? AxisWeights::group : 2;
/// The lines, across the axis, that are weighed at once; and so the rows of a band.
constexpr int band = side_by_side * lanes;

/// Stores each 128-bit block of a vector, `distance` floats after the one before.
template <class Tag>
HWY_INLINE void store_blocks(Tag tag, hn::Vec<Tag> vector, float* to,
                             [[maybe_unused]] std::ptrdiff_t distance) {
  if constexpr (hn::MaxLanes(Tag()) <= 4) {
    hn::StoreU(vector, tag, to);
  } else {
#if HWY_MAX_BYTES > 16
    const hn::Half<Tag> half;
    store_blocks(half, hn::LowerHalf(half, vector), to, distance);
    store_blocks(half, hn::UpperHalf(half, vector), to + hn::MaxLanes(half) / 4 * distance, distance);
#endif
  }
}

/// Lane i of the four vectors becomes the four floats at `to + i * pitch`. Shuffles stay within blocks, where
/// they are cheap.
HWY_INLINE void store_transposed(const std::array<Real, 4>& lines, float* to,
                                 [[maybe_unused]] std::ptrdiff_t pitch) {
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < 4; ++i) store_samples(lines[i], to + i);
#else
  const Real even_low = hn::InterleaveLower(reals, lines[0], lines[2]);
  const Real odd_low = hn::InterleaveLower(reals, lines[1], lines[3]);
  const Real even_high = hn::InterleaveUpper(reals, lines[0], lines[2]);
  const Real odd_high = hn::InterleaveUpper(reals, lines[1], lines[3]);
  store_blocks(reals, hn::InterleaveLower(reals, even_low, odd_low), to, 4 * pitch);
  store_blocks(reals, hn::InterleaveUpper(reals, even_low, odd_low), to + pitch, 4 * pitch);
  store_blocks(reals, hn::InterleaveLower(reals, even_high, odd_high), to + 2 * pitch, 4 * pitch);
  store_blocks(reals, hn::InterleaveUpper(reals, even_high, odd_high), to + 3 * pitch, 4 * pitch);
#endif
}

/// One group of outputs on `band` lines, stored transposed. The window's inputs lie `stride` apart.
template <class Stored, class Finish>
HWY_INLINE void weigh_group(const float* weights, int span, const Stored* inputs, std::ptrdiff_t stride,
                            float* to, std::ptrdiff_t pitch, Finish finish) {
  std::array<std::array<Real, AxisWeights::group>, side_by_side> sums;
  const auto add_tap = [&](auto combine) HWY_ATTR {
#pragma GCC unroll 4
    for (int v = 0; v < side_by_side; ++v) {
      const Real input = load_samples(inputs + v * lanes);
#pragma GCC unroll 4
      for (int i = 0; i < AxisWeights::group; ++i) combine(sums[v][i], splat(weights[i]), input);
    }
    inputs += stride;
    weights += AxisWeights::group;
  };
  add_tap([](Real& sum, Real weight, Real input) HWY_ATTR { sum = weight * input; });
  for (int tap = 1; tap < span; ++tap)
    add_tap([](Real& sum, Real weight, Real input) HWY_ATTR { sum = mul_add(weight, input, sum); });
#pragma GCC unroll 4
  for (int v = 0; v < side_by_side; ++v) {
    store_transposed({finish(sums[v][0]), finish(sums[v][1]), finish(sums[v][2]), finish(sums[v][3])},
                     to + v * lanes * pitch, pitch);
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

/// Sums down `count` columns, of which there are at least `band`, and stores each as `band` consecutive
/// floats. `top` is in the first row that is read.
template <class Stored>
HWY_NOINLINE void weigh_columns(const AxisWeights& axis, const Reach& rows, const Stored* top,
                                std::ptrdiff_t pitch, int count, float* columns) {
  const int span = axis.span;
  for (int group = rows.first_group; group < rows.end_group; ++group, columns += AxisWeights::group) {
    const Stored* window = top + (axis.first[group] - rows.first_input) * pitch;
    const float* weights = axis.window(group);
    // Short rows end before the hardware has begun to read ahead.
    const int next = axis.first[std::min<std::size_t>(group + 1, axis.first.size() - 1)];
    for (int row = std::max(span, next - axis.first[group]); row < next - axis.first[group] + span; ++row) {
      for (int x = 0; x < count; x += 64 / sizeof(Stored)) __builtin_prefetch(window + row * pitch + x);
    }
    for (int x = 0; x < count; x += band) {
      const std::ptrdiff_t start = std::min(x, count - band);
      weigh_group(weights, span, window + start, pitch, columns + start * band, band,
                  [](Real sum) HWY_ATTR { return sum; });
    }
  }
}

void resample_down(const AxisWeights& axis, const PlaneView& input, const Reach& rows, const Reach& columns,
                   Workspace& space) {
  const int width = columns.end_input - columns.first_input;
  if (input.is_contiguous() && width >= band) {
    with_sample_type(input.sample, [&]<class Stored>(Stored) HWY_ATTR {
      weigh_columns(axis, rows,
                    reinterpret_cast<const Stored*>(input.at(columns.first_input, rows.first_input)),
                    input.pitch / std::ptrdiff_t{sizeof(Stored)}, width, space.columns.at(0, 0));
    });
    return;
  }
  constexpr int chunk = 256;  // Bounds the memory of a very steep shrink.
  space.rows.cover({0, rows.first_input, chunk, rows.end_input});
  for (int x = 0; x < width; x += chunk) {
    const int count = std::min(chunk, width - x);
    for (int y = rows.first_input; y < rows.end_input; ++y)
      load_row(input, columns.first_input + x, y, count, space.rows.at(0, y));
    weigh_columns(axis, rows, space.rows.at(0, rows.first_input), space.rows.pitch(), std::max(count, band),
                  space.columns.at(x * band, 0));
  }
}

/// Fills whole groups of columns and whole bands of rows, from the box's corner on.
void fill_tile(const Resample& resample, const BoundJob& bound, const Box& box, Workspace& space) {
  const auto clamp = [max_code = static_cast<float>(bound.job->max_code)](Real sum)
                         HWY_ATTR { return clamp_code(sum, max_code); };
  const AxisWeights& across = resample.x;
  const Reach columns(across, box.left, box.right);
  space.columns.cover({0, 0, (columns.end_input - columns.first_input + band) * band, 1});
  const float* transposed = space.columns.at(0, 0);
  const std::ptrdiff_t pitch = space.tile.pitch();
  const int span = across.span;
  for (int y = box.top; y < box.bottom; y += band) {
    resample_down(resample.y, bound.inputs[0], Reach(resample.y, y, std::min(y + band, box.bottom)), columns,
                  space);
    float* to = space.tile.at(box.left, y);
    const float* weights = across.window(columns.first_group);
    for (const int first : std::span(across.first).first(columns.end_group).subspan(columns.first_group)) {
      weigh_group(weights, span, transposed + (first - columns.first_input) * band, band, to, pitch, clamp);
      weights += span * AxisWeights::group;
      to += AxisWeights::group;
    }
  }
}
