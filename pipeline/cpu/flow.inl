// What follows a job's head: its convolutions, and the store.

#include "pipeline/cpu/convolve.inl"

/// Takes a head's rows from the top down, and passes each on as soon as it can. So however tall a tile is,
/// only a few rows are in use, and they stay in the cache. Convolutions work on them in place.
class Flow {
 public:
  /// Writes `box` of the output. The head makes `rows_at_once` in one go, even if it has fewer to make.
  Flow(const BoundJob& bound, const Box& box, int rows_at_once, Workspace& space)
      : bound_(bound), job_(*bound.job), box_(box), needed_(box.grown(job_.halo())), rows_(space.flow) {
    const Size plane = bound.output().size;
    // Heads start on a whole vector and group.
    wanted_ = needed_.within(plane);
    wanted_.left -= wanted_.left % std::max(lanes, AxisWeights::group);
    wanted_.top -= wanted_.top % AxisWeights::group;
    made_ = wanted_.top;
    stored_ = box.top;

    int in_use = rows_at_once + (job_.convolutions.empty() ? 0 : row_batch - 1);
    Box valid = needed_;
    for (const Convolution& kernel : job_.convolutions) {
      const int radius = kernel.radius().y;
      valid = valid.grown({-kernel.radius().x, -radius});
      // Unaligned vectors cost more than the columns that this adds.
      const Box own{valid.left & -line_floats, std::max(valid.top, 0), valid.right,
                    std::min(valid.bottom, plane.height)};
      RowRing& across = space.across[step_count_];
      across.cover({own.left, own.top - radius, own.right, own.bottom + radius + row_batch},
                   2 * radius + row_batch, [&](int y) { return mirror(y, plane.height); });
      steps_[step_count_++] = {&kernel, &across, own, std::max(own.top - radius, 0), own.top};
      in_use += radius + row_batch - 1;
    }
    rows_.cover({needed_.left, wanted_.top, needed_.right, wanted_.bottom + row_batch},
                round_up(in_use, rows_at_once), [&](int y) { return y - wanted_.top; });
  }

  /// What the head has to make.
  const Box& wanted() const { return wanted_; }
  /// The place for its part of that row. The rows of one go lie a pitch apart.
  float* row(int y) const { return rows_.at(wanted_.left, y); }
  std::ptrdiff_t pitch() const { return rows_.pitch(); }

  /// After each go.
  HWY_NOINLINE void take_until(int end) {
    for (; made_ < end; ++made_) mirror_sides(made_);
    for (Step& step : std::span(steps_).first(step_count_)) {
      const bool writes = &step == &steps_[step_count_ - 1] && takes_whole_batches();
      end = convolve_until(step, end, writes);
      if (writes) return;
    }
    for (; stored_ < std::min(end, box_.bottom); ++stored_) store(stored_);
  }

 private:
  struct Step {
    const Convolution* kernel = nullptr;
    /// Its input, convolved across. Rows beyond the plane are their mirror images.
    RowRing* across = nullptr;
    Box box;  ///< What it makes.
    int next_input = 0;
    int next_output = 0;
  };

  void mirror_sides(int y) const {
    const int width = bound_.output().size.width;
    for (int x = needed_.left; x < 0; ++x) *rows_.at(x, y) = *rows_.at(mirror(x, width), y);
    for (int x = width; x < needed_.right; ++x) *rows_.at(x, y) = *rows_.at(mirror(x, width), y);
  }

  /// Whether the last convolution can write the output itself.
  bool takes_whole_batches() const {
    return !job_.rescale && has_plain_rows<std::uint8_t>(bound_.output(), box_.width()) &&
           box_.height() % row_batch == 0;
  }

  /// Does what it can with the rows above `end`, and says above which row its own are ready.
  int convolve_until(Step& step, int end, bool writes) const {
    const Convolution& kernel = *step.kernel;
    const Box& box = step.box;
    const PlaneView& output = bound_.output();
    const int last_input = std::min(box.bottom + kernel.radius().y, output.size.height);
    for (int& y = step.next_output; y < box.bottom; y += row_batch) {
      const int needed = std::min(y + row_batch + kernel.radius().y, last_input);
      for (int& next = step.next_input; next < std::min(needed, end); ++next)
        convolve_across(rows_.at(box.left, next), kernel.x, box.width(), step.across->at(box.left, next));
      if (needed > end) return y;
      Batch batch{.across = step.across->rows_from(y), .count = box.width()};
      for (int i = 0; i < row_batch; ++i) batch.own[i] = rows_.at(box.left, y + i);
      const auto max_code = static_cast<float>(job_.max_code);
      if (writes) {
        finish_batch(kernel, batch, max_code,
                     ByteRows{row_of<std::uint8_t>(output, box.left, y), output.pitch});
      } else {
        finish_batch(kernel, batch, max_code, batch.own);
      }
    }
    return box.bottom;
  }

  void store(int y) const {
    const std::optional<Rescale> rescale = job_.rescale;
    const auto max_code = static_cast<float>(bound_.output_max_code);
    float* row = rows_.at(box_.left, y);
    for (int x = 0; rescale && x < box_.width(); x += lanes) {
      store_samples(clamp_code(affine(load_samples(row + x), rescale->gain, rescale->offset), max_code),
                    row + x);
    }
    store_row(row, box_.width(), bound_.output(), box_.left, y);
  }

  const BoundJob& bound_;
  const Job& job_;
  Box box_;
  Box needed_;  ///< With the halo, which may lie beyond the plane.
  Box wanted_;
  RowRing& rows_;
  std::array<Step, Job::max_convolutions> steps_;
  std::size_t step_count_ = 0;
  int made_ = 0;    ///< The head's next row.
  int stored_ = 0;  ///< The output's.
};
