// The mix head.

/// Rows of the weighted sum of a mix's other planes, already widened to the output's columns. The last three
/// are kept.
class SumRows {
 public:
  SumRows(const Mix& mix, const BoundJob& bound, const Box& box, TileBuffer& buffer)
      : mix_(mix), bound_(bound), box_(box), buffer_(buffer) {
    buffer.cover({-1, 0, std::max(box.width(), block) + 2 * lanes, kept + 3});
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

  /// For any use between two calls of `row`.
  float* spare(int index) const { return buffer_.at(0, kept + index); }

 private:
  static constexpr int kept = 3;

  /// The samples from `first` up to `end`, counted from the box's left edge.
  HWY_NOINLINE void add_up(int y, int first, int end, float* sum) const {
    const int x = box_.left / mix_.step.x + first;
    const int count = end - first;
    const auto make_sum = [=](auto make) HWY_ATTR { make_row(sum + first, std::max(count, block), make); };
    with_row(bound_.inputs[1], x, y, count, spare(0), [&](const auto* one) HWY_ATTR {
      const auto term = [one, gain = mix_.others[0].gain](std::ptrdiff_t i)
                            HWY_ATTR { return load_samples(one + i) * splat(gain); };
      if (mix_.others.size() == 1) return make_sum(term);
      with_row(bound_.inputs[2], x, y, count, spare(1), [&](const auto* other) HWY_ATTR {
        make_sum([=, gain = mix_.others[1].gain](std::ptrdiff_t i)
                     HWY_ATTR { return mul_add(load_samples(other + i), splat(gain), term(i)); });
      });
    });
  }

  void widen(int y, float* wide) const {
    float* narrow = spare(2);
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
      const Real first =
          previous_share == 0 ? here : towards(here, load_samples(narrow + i - 1), previous_share);
      hn::StoreInterleaved2(first, towards(here, load_samples(narrow + i + 1), next_share), reals,
                            wide + 2 * i);
    }
  }

  const Mix& mix_;
  const BoundJob& bound_;
  Box box_;
  TileBuffer& buffer_;
  std::array<int, kept> held_{-1, -1, -1};
};

/// The sum for one row: none, `near`, or `share` of the way from there to `far`.
struct RowSum {
  const float* near = nullptr;
  const float* far = nullptr;
  float share = 0;
};

RowSum sum_for_row(const Mix& mix, SumRows& sums, int y) {
  if (mix.others.empty()) return {};
  if (mix.step.y == 1) return {sums.row(y)};
  if (y % 2 != 0) return {sums.row(y / 2), sums.row(y / 2 + 1), share_of_next(mix.siting.y)};
  return {sums.row(y / 2), sums.row(y / 2 - 1), share_of_previous(mix.siting.y)};
}

/// Takes copies, so that the compiler knows that no store changes them.
template <class Own, class Stored>
HWY_NOINLINE void mix_row(const MixRule rule, const Own* own, const RowSum sum, int count, float max_code,
                          Stored* to) {
  const auto make = [=](auto value) HWY_ATTR {
    make_row(to, count, [=](std::ptrdiff_t i) HWY_ATTR {
      return clamp_for<Stored>(value(load_samples(own + i), i), max_code);
    });
  };
  const auto with_sum = [=](auto sum_at) HWY_ATTR {
    if (rule.kind != MixRule::Kind::affine)
      return make([=](Real sample, std::ptrdiff_t i) HWY_ATTR { return mixed(rule, sample, sum_at(i)); });
    make([=](Real sample, std::ptrdiff_t i)
             HWY_ATTR { return affine(sample, rule.gain, rule.offset) + sum_at(i); });
  };
  if (sum.near == nullptr) {
    make([=](Real sample, std::ptrdiff_t) HWY_ATTR { return affine(sample, rule.gain, rule.offset); });
  } else if (sum.far == nullptr) {
    with_sum([=](std::ptrdiff_t i) HWY_ATTR { return load_samples(sum.near + i); });
  } else {
    with_sum([=](std::ptrdiff_t i) HWY_ATTR {
      return towards(load_samples(sum.near + i), load_samples(sum.far + i), sum.share);
    });
  }
}

/// An affine mix with bytes on its own grid, in one loop. `other` is null if there is only one.
template <class Own, class Stored>
HWY_NOINLINE void mix_row_on_one_grid(const Mix& mix, const Own* own, const std::uint8_t* one,
                                      const std::uint8_t* other, int count, float max_code, Stored* to) {
  const auto with_sum = [=, rule = mix.rule](auto sum_at) HWY_ATTR {
    make_row(to, count, [=](std::ptrdiff_t i) REELAY_INLINE_LAMBDA {
      return clamp_for<Stored>(affine(load_samples(own + i), rule.gain, rule.offset) + sum_at(i), max_code);
    });
  };
  const auto term = [one, gain = mix.others[0].gain](std::ptrdiff_t i)
                        HWY_ATTR { return load_samples(one + i) * splat(gain); };
  if (other == nullptr) return with_sum(term);
  with_sum([=, gain = mix.others[1].gain](std::ptrdiff_t i)
               HWY_ATTR { return mul_add(load_samples(other + i), splat(gain), term(i)); });
}

/// Makes the rows of a box, from the top down.
class MixedRows {
 public:
  MixedRows(const Mix& mix, const BoundJob& bound, const Box& box, TileBuffer& buffer)
      : mix_(mix), bound_(bound), box_(box), sums_(mix, bound, box, buffer) {
    const auto is_bytes = [&](const PlaneView& view)
                              HWY_ATTR { return has_plain_rows<std::uint8_t>(view, box.width()); };
    on_one_grid_ = mix.rule.kind == MixRule::Kind::affine && !mix.others.empty() && mix.step == Point{1, 1} &&
                   std::ranges::all_of(std::span(bound.inputs).subspan(1, mix.others.size()), is_bytes);
  }

  template <class Stored>
  void make(int y, Stored* to) {
    const int count = std::max(box_.width(), block);
    const auto max_code = static_cast<float>(bound_.job->max_code);
    const RowSum sum = on_one_grid_ ? RowSum{} : sum_for_row(mix_, sums_, y);
    with_row(bound_.inputs[0], box_.left, y, box_.width(), sums_.spare(0), [&](const auto* own) HWY_ATTR {
      if (!on_one_grid_) return mix_row(mix_.rule, own, sum, count, max_code, to);
      mix_row_on_one_grid(mix_, own, bytes_of(1, y), mix_.others.size() == 2 ? bytes_of(2, y) : nullptr,
                          count, max_code, to);
    });
  }

 private:
  const std::uint8_t* bytes_of(int input, int y) const {
    prefetch<Wanted::to_read>(bound_.inputs[input], box_.left, y + rows_ahead, box_.width());
    return row_of<std::uint8_t>(bound_.inputs[input], box_.left, y);
  }

  const Mix& mix_;
  const BoundJob& bound_;
  Box box_;
  SumRows sums_;
  bool on_one_grid_ = false;
};

void feed(const Mix& mix, const BoundJob& bound, Flow& flow, Workspace& space) {
  const Box& box = flow.wanted();
  MixedRows rows(mix, bound, box, space.rows);
  for (int y = box.top; y < box.bottom; ++y) {
    rows.make(y, flow.row(y));
    flow.take_until(y + 1);
  }
}

/// Does a mix of one plane on its bytes, if that gives what floats would for every code.
bool write_as_line([[maybe_unused]] const MixRule& rule, [[maybe_unused]] const BoundJob& bound,
                   [[maybe_unused]] const Box& box) {
#if HWY_TARGET == HWY_SCALAR
  return false;
#else
  const ByteLine line(rule.gain, rule.offset + 0.5);
  ByteTable codes, by_line, by_floats;  // NOLINT(*-isolate-declaration)
  constexpr int count = std::tuple_size_v<ByteTable>;
  std::iota(codes.begin(), codes.end(), 0);
  map_row(line, codes.data(), count, by_line.data());
  mix_row(rule, codes.data(), {}, count, 255, by_floats.data());
  if (by_line != by_floats) return false;
  for (int y = box.top; y < box.bottom; ++y) {
    map_row(line, row_of<std::uint8_t>(bound.inputs[0], box.left, y), box.width(),
            row_of<std::uint8_t>(bound.output(), box.left, y));
  }
  return true;
#endif
}

bool write_directly(const Mix& mix, const BoundJob& bound, const Box& box, Workspace& space) {
  const PlaneView& output = bound.output();
  if (!has_plain_rows<std::uint8_t>(output, box.width())) return false;
  if (mix.others.empty() && has_plain_rows<std::uint8_t>(bound.inputs[0], box.width()) &&
      write_as_line(mix.rule, bound, box))
    return true;
  MixedRows rows(mix, bound, box, space.rows);
  for (int y = box.top; y < box.bottom; ++y) rows.make(y, row_of<std::uint8_t>(output, box.left, y));
  return true;
}
