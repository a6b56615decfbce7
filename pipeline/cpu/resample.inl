// The resample head. Both axes are weighted sums of whole vectors, because a band of rows is transposed in
// between.

// Narrow vectors go two side by side, so that they share each load of a weight. The widest have the registers
// for four groups at once instead, whose transpose is whole cache lines.
constexpr int groups_at_once = lanes == 16 ? 4 : 1;
constexpr int side_by_side = lanes == 16 ? 1 : lanes == 1 ? AxisWeights::group : 2;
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
  const hn::FixedTag<float, 4> block;
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
#if HWY_MAX_BYTES == 32
    hn::StoreU(hn::LowerHalf(block, lines[i]), block, to + i * pitch);
    hn::StoreU(hn::UpperHalf(block, lines[i]), block, to + (i + 4) * pitch);
#else
    hn::StoreU(lines[i], block, to + i * pitch);
#endif
  }
#endif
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
struct Windows {
  /// The inputs lie `distance` apart.
  HWY_INLINE Windows(const AxisWeights& axis, const Reach& reach, int first_group, std::ptrdiff_t distance)
      : span(axis.span), overlap(axis.overlaps[first_group]), stride(distance) {
    for (int g = 0; g < groups_at_once; ++g) {
      const int group = std::min(first_group + g, reach.end_group - 1);
      starts[g] = (axis.first[group] - reach.first_input) * stride;
      weights[g] = axis.window(group);
      overlap = {std::min(overlap.begin, axis.overlaps[group].begin),
                 std::max(overlap.end, axis.overlaps[group].end)};
    }
  }

  /// Weighs `band` lines, from the reach's first input on, and stores them transposed.
  template <class Stored, class Finish>
  HWY_INLINE void weigh(const Stored* inputs, float* to, std::ptrdiff_t pitch, Finish finish) const {
    std::array<Lines, side_by_side> sums;
#pragma GCC unroll 4
    for (Lines& lines : sums) {
#pragma GCC unroll 16
      for (Real& sum : lines) sum = splat(0);
    }
    add_taps<0, 2>(inputs, 0, overlap.begin, sums);
    add_taps<0, 4>(inputs, overlap.begin, overlap.end, sums);
    add_taps<2, 4>(inputs, overlap.end, span, sums);
#pragma GCC unroll 4
    for (int v = 0; v < side_by_side; ++v) {
#pragma GCC unroll 16
      for (Real& sum : sums[v]) sum = finish(sum);
      store_transposed(sums[v], to + v * lanes * pitch, pitch);
    }
  }

  template <int FirstOutput, int EndOutput, class Stored>
  HWY_INLINE void add_taps(const Stored* inputs, int begin, int end,
                           std::array<Lines, side_by_side>& sums) const {
    for (std::ptrdiff_t tap = begin; tap < end; ++tap) {
#pragma GCC unroll 4
      for (int n = 0; n < groups_at_once * side_by_side; ++n) {
        const int g = n / side_by_side;
        const int v = n % side_by_side;
        const Real input = load_samples(inputs + starts[g] + tap * stride + v * lanes);
#pragma GCC unroll 4
        for (int i = FirstOutput; i < EndOutput; ++i) {
          Real& sum = sums[v][g * AxisWeights::group + i];
          sum = mul_add(splat(weights[g][tap * AxisWeights::group + i]), input, sum);
        }
      }
    }
  }

  int span;
  AxisWeights::Overlap overlap;
  std::ptrdiff_t stride;
  std::array<std::ptrdiff_t, groups_at_once> starts{};
  std::array<const float*, groups_at_once> weights{};
};

/// Sums down `count` columns, of which there are at least `band`, and stores each as `band` consecutive
/// floats. `top` is in the first row that is read.
template <class Stored>
HWY_NOINLINE void weigh_columns(const AxisWeights& axis, const Reach& rows, const Stored* top,
                                std::ptrdiff_t pitch, int count, float* columns) {
  // So few that their lines stay in the first-level cache until every group has written its part of them.
  constexpr int chunk = 256;
  // The next band's rows are too short for the hardware to read ahead, so each group asks for a share of
  // them.
  const int height = rows.end_input - rows.first_input;
  const int end_of_next = std::min(2 * height - axis.span / 2, axis.input_size - rows.first_input);
  for (int left = 0; left < count; left += chunk) {
    for (int group = rows.first_group; group < rows.end_group; group += groups_at_once) {
      const int done = group - rows.first_group;
      for (int row = height + done / groups_at_once; row < end_of_next;
           row += band / std::tuple_size_v<Lines>) {
        for (std::size_t x = 0; x < chunk; x += 64 / sizeof(Stored))
          __builtin_prefetch(top + row * pitch + left + x, 0, 2);
      }
      const Windows windows(axis, rows, group, pitch);
      for (int x = left; x < std::min(left + chunk, count); x += band) {
        const std::ptrdiff_t start = std::min(x, count - band);
        windows.weigh(top + start, columns + start * band + done * AxisWeights::group, band,
                      [](Real sum) HWY_ATTR { return sum; });
      }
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
  for (int y = box.top; y < box.bottom; y += band) {
    resample_down(resample.y, bound.inputs[0], Reach(resample.y, y, std::min(y + band, box.bottom)), columns,
                  space);
    float* to = space.tile.at(box.left, y);
    for (int group = columns.first_group; group < columns.end_group;
         group += groups_at_once, to += groups_at_once * AxisWeights::group) {
      Windows(across, columns, group, band).weigh(transposed, to, pitch, clamp);
    }
  }
}
