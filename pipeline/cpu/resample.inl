// The resample head. It works on a band of rows: down, a transpose, across, and a transpose back.

#include "pipeline/cpu/short_resample.inl"
#include "pipeline/cpu/weigh.inl"

/// The rows of the next band, which are prefetched in even steps.
template <class Stored>
class NextBand {
 public:
  NextBand(const Stored* corner, std::ptrdiff_t pitch, Size size, int steps)
      : row_(corner),
        pitch_(pitch),
        width_(size.width),
        lines_(ceil_div(size.height * ceil_div(size.width, line), steps)) {}

  HWY_INLINE void step() {
    for (int i = 0; i < lines_; ++i, x_ += line) prefetch<Wanted::later>(row_ + x_);
    if (x_ < width_) return;
    x_ = 0;
    row_ += pitch_;
  }

 private:
  static constexpr int line = cache_line / sizeof(Stored);

  const Stored* row_;
  std::ptrdiff_t pitch_;
  int width_;
  int lines_;  ///< In each step.
  int x_ = 0;
};

/// Sums down `count` columns, of which there are at least `band`, and stores each as `band` consecutive
/// floats. `top` is in the first row that is read.
template <class Stored>
HWY_NOINLINE void weigh_columns(const AxisWeights& axis, const Reach& rows, const Stored* top,
                                std::ptrdiff_t pitch, int count, float* columns) {
  // So few that their lines stay in the first-level cache until every group has written its part of them.
  constexpr int chunk = 192;
  const int height = rows.end_input - rows.first_input;
  const int next_rows = std::min(height - axis.span / 2, axis.input_size - rows.end_input);
  const int sums = ceil_div(count, band) * ceil_div(rows.end_group - rows.first_group, groups_at_once);
  NextBand next_band(top + height * pitch, pitch, {count, next_rows}, sums);
  for (int left = 0; left < count; left += chunk) {
    for (int group = rows.first_group; group < rows.end_group; group += groups_at_once) {
      const int done = group - rows.first_group;
      const Windows windows(axis, rows, group, pitch);
      for (int x = left; x < std::min(left + chunk, count); x += band) {
        next_band.step();
        const std::ptrdiff_t start = std::min(x, count - band);
        store_transposed(windows.weigh(top + start), columns + start * band + done * AxisWeights::group, band,
                         [](Real sum) HWY_ATTR { return sum; });
      }
    }
  }
}

void resample_down(const AxisWeights& axis, const PlaneView& input, const Reach& rows, const Reach& columns,
                   Workspace& space) {
  const int width = columns.end_input - columns.first_input;
  space.columns.cover({0, 0, (width + band) * band, 1});
  if (input.is_contiguous() && width >= band) {
    with_sample_type(input.sample, [&]<class Stored>(Stored) HWY_ATTR {
      weigh_columns(axis, rows, row_of<Stored>(input, columns.first_input, rows.first_input),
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

/// Makes whole groups of columns and whole bands of rows, from the box's corner on.
void feed(const Resample& resample, const BoundJob& bound, Flow& flow, Workspace& space) {
  const Box& box = flow.wanted();
  const auto clamp = [max_code = static_cast<float>(bound.job->max_code)](Real sum)
                         HWY_ATTR { return clamp_code(sum, max_code); };
  const Reach columns(resample.x, box.left, box.right);
  const std::ptrdiff_t pitch = flow.pitch();
  for (int y = box.top; y < box.bottom; y += band) {
    const int bottom = std::min(y + band, box.bottom);
    resample_down(resample.y, bound.inputs[0], Reach(resample.y, y, bottom), columns, space);
    const float* transposed = space.columns.at(0, 0);
    float* to = flow.row(y);
    for (int group = columns.first_group; group < columns.end_group;
         group += groups_at_once, to += groups_at_once * AxisWeights::group) {
      store_transposed(Windows(resample.x, columns, group, band).weigh(transposed), to, pitch, clamp);
    }
    flow.take_until(bottom);
  }
}

#if HWY_TARGET == HWY_SCALAR
bool write_bytes(const Resample&, const BoundJob&, const Box&, Workspace&) { return false; }
#else
/// A band of bytes that is as wide as a cache line, in words that each hold a group's four bytes of one row.
struct BytePatch {
  static constexpr int width = 64;
  static constexpr int groups = width / AxisWeights::group;

  HWY_ALIGN std::array<float, std::size_t{groups} * band> by_group{};
  HWY_ALIGN std::array<float, std::size_t{groups} * band> by_row{};
};

/// Sums the `transposed` band across, for the outputs from `left` up to `right`.
HWY_NOINLINE void weigh_rows_to_bytes(const AxisWeights& axis, const Reach& columns, const float* transposed,
                                      int left, int right, BytePatch& patch) {
  static constexpr std::array<std::uint8_t, 16> by_lane{0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
  float* to = patch.by_group.data();
  for (int x = left; x < right; x += groups_at_once * AxisWeights::group) {
    const Sums sums = Windows(axis, columns, x / AxisWeights::group, band).weigh(transposed);
#pragma GCC unroll 4
    for (int n = 0; n < groups_at_once * side_by_side; ++n, to += lanes) {
      const Real* sum = &sums[n % side_by_side][n / side_by_side * AxisWeights::group];
      const Bytes codes = hn::BitCast(bytes, packed_bytes({sum[0], sum[1], sum[2], sum[3]}));
      store_samples(hn::BitCast(reals, hn::TableLookupBytes(codes, hn::LoadDup128(bytes, by_lane.data()))),
                    to);
    }
  }
  for (int group = 0; group < BytePatch::groups; group += std::tuple_size_v<Lines>) {
    for (int row = 0; row < band; row += lanes) {
      Lines lines;
#pragma GCC unroll 16
      for (std::size_t i = 0; i < lines.size(); ++i)
        lines[i] = load_samples(&patch.by_group[(group + i) * band + row]);
      store_transposed(lines, &patch.by_row[row * BytePatch::groups + group], BytePatch::groups);
    }
  }
}

/// Rounds before the second transpose, which then has a quarter as much to move.
bool write_bytes(const Resample& resample, const BoundJob& bound, const Box& box, Workspace& space) {
  const PlaneView output = bound.output();
  if (!has_plain_rows<std::uint8_t>(output, box.width())) return false;
  const Reach columns(resample.x, box.left, box.right);
  BytePatch patch;
  for (int top = box.top; top < box.bottom; top += band) {
    const int bottom = std::min(top + band, box.bottom);
    resample_down(resample.y, bound.inputs[0], Reach(resample.y, top, bottom), columns, space);
    for (int left = box.left; left < box.right; left += BytePatch::width) {
      const int right = std::min(left + BytePatch::width, box.right);
      for (int y = top; y < bottom; ++y) prefetch<Wanted::to_write>(output.at(right - 1, y));
      weigh_rows_to_bytes(resample.x, columns, space.columns.at(0, 0), left, right, patch);
      const auto copy_rows = [&](std::size_t count) REELAY_INLINE_LAMBDA {
        for (int y = top; y < bottom; ++y)
          std::memcpy(output.at(left, y), &patch.by_row[(y - top) * BytePatch::groups], count);
      };
      // A constant count needs no call.
      right - left == BytePatch::width ? copy_rows(BytePatch::width) : copy_rows(right - left);
    }
  }
  return true;
}
#endif

bool write_directly(const Resample& resample, const BoundJob& bound, const Box& box, Workspace& space) {
  return write_short_resample<std::uint8_t>(resample, bound, box, space) ||
         write_short_resample<float>(resample, bound, box, space) || write_bytes(resample, bound, box, space);
}
