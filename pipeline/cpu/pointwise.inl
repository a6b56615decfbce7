// The copy and mix heads.

/// Makes the box's part of row `y` in `to`, with `load` for a run of samples from a plane.
template <class Value, class Load>
HWY_INLINE void copy_row(const Copy& copy, const BoundJob& bound, const Box& box, int y, Value* to,
                         Load load) {
  const PlaneView& input = bound.inputs[0];
  const int row = std::clamp(y - copy.at.y, 0, std::max(input.size.height - 1, 0));
  const bool missed = (copy.fill || copy.background) && row != y - copy.at.y;
  // The columns that the input covers.
  const int left = std::clamp(copy.at.x, box.left, box.right);
  const int right = missed ? left : std::clamp(copy.at.x + input.size.width, left, box.right);
  const auto surround = [&](int from, int end, int edge) HWY_ATTR {
    if (from == end) return;
    if (copy.background) return load(bound.inputs[1], from, y, end - from, to + (from - box.left));
    auto value = static_cast<Value>(copy.fill.value_or(0));
    if (!copy.fill) load(input, edge, row, 1, &value);
    std::fill_n(to + (from - box.left), end - from, value);
  };
  surround(box.left, left, 0);
  if (left < right) load(input, left - copy.at.x, row, right - left, to + (left - box.left));
  surround(right, box.right, input.size.width - 1);
}

void fill_tile(const Copy& copy, const BoundJob& bound, const Box& box, Workspace& space) {
  for (int y = box.top; y < box.bottom; ++y)
    copy_row(copy, bound, box, y, space.tile.at(box.left, y), load_row);
}

template <class Stored>
HWY_NOINLINE void move_row(const PlaneView& view, int x, int y, int count, Stored* HWY_RESTRICT to) {
  const auto* HWY_RESTRICT from = reinterpret_cast<const Stored*>(view.at(x, y));
  with_step(view.step / std::ptrdiff_t{sizeof(Stored)}, [=](auto step) HWY_ATTR {
    for (int i = 0; i < count; ++i) to[i] = from[i * step];
  });
}

/// Moves the box in squares of 16 bytes a side, if the input's columns lie in memory as rows. Says whether it
/// did.
template <class Stored>
bool move_transposed([[maybe_unused]] const PlaneView& input, [[maybe_unused]] const PlaneView& output,
                     [[maybe_unused]] const Box& box) {
#if HWY_TARGET == HWY_SCALAR
  return false;
#else
  constexpr int side = 16 / sizeof(Stored);
  const hn::FixedTag<Stored, side> tag;
  if (std::abs(input.pitch) != sizeof(Stored) || box.width() < side || box.height() < side) return false;
  const int upwards = input.pitch < 0 ? side - 1 : 0;
  for (int left = box.left; left < box.right; left += side) {
    for (int top = box.top; top < box.bottom; top += side) {
      const int x = std::min(left, box.right - side);
      const int y = std::min(top, box.bottom - side);
      std::array<hn::Vec<decltype(tag)>, side> lines;
      for (int i = 0; i < side; ++i)
        lines[i] = hn::LoadU(tag, reinterpret_cast<const Stored*>(input.at(x + i, y + upwards)));
      for (int round = 1; round < side; round *= 2) {
        const auto apart = lines;
        for (int i = 0; i < side / 2; ++i) {
          lines[2 * i] = hn::InterleaveLower(tag, apart[i], apart[i + side / 2]);
          lines[2 * i + 1] = hn::InterleaveUpper(tag, apart[i], apart[i + side / 2]);
        }
      }
      for (int i = 0; i < side; ++i)
        hn::StoreU(lines[i], tag, reinterpret_cast<Stored*>(output.at(x, y + (i ^ upwards))));
    }
  }
  return true;
#endif
}

/// Does the whole job without floats, if all it does is move samples into plain rows.
bool move_samples(const BoundJob& bound, const Box& box) {
  const Job& job = *bound.job;
  const auto* copy = std::get_if<Copy>(&job.head);
  const PlaneView& output = bound.output();
  const auto differs = [&](const PlaneView& input) {
    return input.data != nullptr && (input.sample != output.sample || input.shift != 0);
  };
  if (copy == nullptr || !job.convolutions.empty() || job.rescale || !output.is_contiguous() ||
      std::ranges::any_of(bound.inputs, differs)) {
    return false;
  }
  const bool is_whole = copy->at == Point{} && bound.inputs[0].size == output.size;
  with_sample_type(output.sample, [&]<class Stored>(Stored) HWY_ATTR {
    if (is_whole && move_transposed<Stored>(bound.inputs[0], output, box)) return;
    for (int y = box.top; y < box.bottom; ++y)
      copy_row(*copy, bound, box, y, reinterpret_cast<Stored*>(output.at(box.left, y)), move_row<Stored>);
  });
  return true;
}

/// Rows of the weighted sum of a mix's other planes, already widened to the output's columns. The last three
/// are kept.
class SumRows {
 public:
  SumRows(const Mix& mix, const BoundJob& bound, const Box& box, TileBuffer& buffer)
      : mix_(mix), bound_(bound), box_(box), buffer_(buffer) {
    buffer.cover({-1, 0, box.width() + 2 * lanes, kept + 2});
  }

  /// Starts at the box's left edge. Rows beyond the plane repeat its edge.
  const float* row(int y) {
    y = std::clamp(y, 0, bound_.inputs[1].size.height - 1);
    float* result = buffer_.at(0, y % kept);
    if (std::exchange(held_[y % kept], y) == y) return result;
    if (mix_.step.x == 1) {
      add_up(y, 0, box_.width(), result);
    } else {
      widen(y, result);
    }
    return result;
  }

 private:
  static constexpr int kept = 3;

  /// The samples from `first` up to `end`, counted from the box's left edge.
  void add_up(int y, int first, int end, float* sum) const {
    float* second = buffer_.at(0, kept);
    const int x = box_.left / mix_.step.x + first;
    const Real first_gain = splat(mix_.others[0].gain);
    load_row(bound_.inputs[1], x, y, end - first, sum + first);
    if (mix_.others.size() == 1) {
      for (int i = first; i < end; i += lanes) store_samples(load_samples(sum + i) * first_gain, sum + i);
      return;
    }
    const Real second_gain = splat(mix_.others[1].gain);
    load_row(bound_.inputs[2], x, y, end - first, second + first);
    for (int i = first; i < end; i += lanes) {
      store_samples(mul_add(load_samples(second + i), second_gain, load_samples(sum + i) * first_gain),
                    sum + i);
    }
  }

  void widen(int y, float* wide) const {
    float* narrow = buffer_.at(0, kept + 1);
    const int count = ceil_div(box_.width(), 2);
    const bool has_previous = box_.left > 0;
    const bool has_next = box_.left / 2 + count < bound_.inputs[1].size.width;
    add_up(y, has_previous ? -1 : 0, has_next ? count + 1 : count, narrow);
    if (!has_previous) narrow[-1] = narrow[0];
    if (!has_next) narrow[count] = narrow[count - 1];
    const float previous_share = share_of_previous(mix_.siting.x);
    const float next_share = share_of_next(mix_.siting.x);
    for (std::ptrdiff_t i = 0; i < count; i += lanes) {
      const Real here = load_samples(narrow + i);
      hn::StoreInterleaved2(towards(here, load_samples(narrow + i - 1), previous_share),
                            towards(here, load_samples(narrow + i + 1), next_share), reals, wide + 2 * i);
    }
  }

  const Mix& mix_;
  const BoundJob& bound_;
  Box box_;
  TileBuffer& buffer_;
  std::array<int, kept> held_{-1, -1, -1};
};

void fill_tile(const Mix& mix, const BoundJob& bound, const Box& box, Workspace& space) {
  const auto max_code = static_cast<float>(bound.job->max_code);
  const MixRule rule = mix.rule;
  const int count = box.width();
  SumRows sums(mix, bound, box, space.rows);
  for (int y = box.top; y < box.bottom; ++y) {
    float* own = space.tile.at(box.left, y);
    load_row(bound.inputs[0], box.left, y, count, own);
    const auto mix_with = [=](auto sum_at) HWY_ATTR {
      for (int i = 0; i < count; i += lanes) {
        store_samples(clamp_code(mixed(rule, load_samples(own + i), sum_at(i)), max_code), own + i);
      }
    };
    if (mix.others.empty()) {
      mix_with([](int) HWY_ATTR { return splat(0); });
    } else if (mix.step.y == 1) {
      mix_with([sum = sums.row(y)](int i) HWY_ATTR { return load_samples(sum + i); });
    } else {
      const bool is_second = y % 2 != 0;
      const float* near = sums.row(y / 2);
      const float* far = sums.row(y / 2 + (is_second ? 1 : -1));
      const float share = is_second ? share_of_next(mix.siting.y) : share_of_previous(mix.siting.y);
      mix_with([=](int i) HWY_ATTR { return towards(load_samples(near + i), load_samples(far + i), share); });
    }
  }
}
