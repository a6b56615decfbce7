// The resample head. Both axes are weighted sums of whole vectors: a band of rows is transposed between them.

/// As many outputs along one axis as a vector has lanes, or one group if that is more.
constexpr int band = std::max(lanes, AxisWeights::group);
using Band = std::array<Real, band>;

/// Transposes `lanes` vectors by unzipping them log2(lanes) times.
HWY_INLINE void transpose([[maybe_unused]] Band& vectors) {
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
  for (int round = 1; round < lanes; round *= 2) {
    const Band zipped = vectors;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < lanes / 2; ++i) {
      vectors[i] = hn::ConcatEven(reals, zipped[2 * i + 1], zipped[2 * i]);
      vectors[i + lanes / 2] = hn::ConcatOdd(reals, zipped[2 * i + 1], zipped[2 * i]);
    }
  }
#endif
}

/// The windows of the groups that make up one band.
template <class Stored>
struct BandWindows {
  static constexpr int groups = band / AxisWeights::group;

  /// `line` points to input `line_index`, and inputs lie `distance` apart.
  BandWindows(const AxisWeights& axis, int first_output, const Stored* line, int line_index,
              std::ptrdiff_t distance)
      : span(axis.span), stride(distance) {
    for (int g = 0; g < groups; ++g) {
      const int index =
          std::min(first_output / AxisWeights::group + g, static_cast<int>(axis.first.size()) - 1);
      inputs[g] = line + (axis.first[index] - line_index) * stride;
      weights[g] = axis.window(index);
    }
  }

  /// Each output's sum over the vectors that start `offset` samples into the inputs, transposed.
  HWY_INLINE Band weigh(std::ptrdiff_t offset) const {
    Band sums;
#pragma GCC unroll 16
    for (Real& sum : sums) sum = hn::Zero(reals);
    for (std::ptrdiff_t tap = 0; tap < span; ++tap, offset += stride) {
#pragma GCC unroll 4
      for (int g = 0; g < groups; ++g) {
        const Real input = load_samples(inputs[g] + offset);
#pragma GCC unroll 4
        for (int i = 0; i < AxisWeights::group; ++i) {
          Real& sum = sums[g * AxisWeights::group + i];
          sum = mul_add(splat(weights[g][tap * AxisWeights::group + i]), input, sum);
        }
      }
    }
    transpose(sums);
    return sums;
  }

  std::array<const Stored*, groups> inputs{};
  std::array<const float*, groups> weights{};
  int span;
  std::ptrdiff_t stride;
};

/// The inputs that the outputs from `first` up to `end` read.
std::pair<int, int> input_range(const AxisWeights& axis, int first, int end) {
  const int last = std::min(end, axis.output_size) - 1;
  return {axis.first[first / AxisWeights::group], axis.first[last / AxisWeights::group] + axis.span};
}

/// Sums down `count` columns, of which there are at least `lanes`, and stores each as `band` consecutive
/// floats.
template <class Stored>
HWY_NOINLINE void weigh_columns(const BandWindows<Stored>& source, int count, float* HWY_RESTRICT columns) {
  const BandWindows<Stored> windows = source;
  for (int x = 0; x < count; x += lanes) {
    const std::ptrdiff_t start = std::min(x, count - lanes);
    const Band sums = windows.weigh(start);
#pragma GCC unroll 16
    for (std::ptrdiff_t i = 0; i < band; ++i) store_samples(sums[i], columns + start * band + i * lanes);
  }
}

void resample_down(const AxisWeights& axis, const PlaneView& input, int y, int left, int right,
                   Workspace& space) {
  if (input.is_contiguous() && right - left >= lanes) {
    with_sample_type(input.sample, [&]<class Stored>(Stored) HWY_ATTR {
      const BandWindows windows(axis, y, reinterpret_cast<const Stored*>(input.at(left, 0)), 0,
                                input.pitch / std::ptrdiff_t{sizeof(Stored)});
      weigh_columns(windows, right - left, space.columns.at(0, 0));
    });
    return;
  }
  constexpr int chunk = 256;  // Bounds the memory of a very steep shrink.
  const auto [top, bottom] = input_range(axis, y, y + band);
  space.rows.cover({0, top, chunk, bottom});
  const BandWindows<float> windows(axis, y, space.rows.at(0, top), top, space.rows.pitch());
  for (int x = left; x < right; x += chunk) {
    const int count = std::min(chunk, right - x);
    for (int row = top; row < bottom; ++row) load_row(input, x, row, count, space.rows.at(0, row));
    weigh_columns(windows, std::max(count, lanes), space.columns.at((x - left) * band, 0));
  }
}

/// Fills whole bands of the tile, from the box's corner on.
void fill_tile(const Resample& resample, const BoundJob& bound, const Box& box, Workspace& space) {
  const auto max_code = static_cast<float>(bound.job->max_code);
  const auto [left, right] = input_range(resample.x, box.left, box.left + round_up(box.width(), band));
  space.columns.cover({0, 0, (right - left + lanes) * band, 1});
  const std::ptrdiff_t pitch = space.tile.pitch();
  for (int y = box.top; y < box.bottom; y += band) {
    resample_down(resample.y, bound.inputs[0], y, left, right, space);
    for (int x = box.left; x < box.right; x += band) {
      const BandWindows<float> windows(resample.x, x, space.columns.at(0, 0), left, band);
      for (int row = 0; row < band; row += lanes) {  // Once, unless a vector is narrower than a group.
        const Band sums = windows.weigh(row);
        float* corner = space.tile.at(x, y + row);
#pragma GCC unroll 16
        for (int i = 0; i < band; ++i)
          store_samples(clamp_code(sums[i], max_code), corner + i % lanes * pitch + i / lanes);
      }
    }
  }
}
