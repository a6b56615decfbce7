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

/// `row_at` gives the place for each row of the box.
template <class RowAt>
void mix_rows(const Mix& mix, const BoundJob& bound, const Box& box, Workspace& space, RowAt row_at) {
  SumRows sums(mix, bound, box, space.rows);
  for (int y = box.top; y < box.bottom; ++y) {
    const RowSum sum = sum_for_row(mix, sums, y);
    with_row(bound.inputs[0], box.left, y, box.width(), sums.spare(0), [&](const auto* own) HWY_ATTR {
      mix_row(mix.rule, own, sum, std::max(box.width(), block), static_cast<float>(bound.job->max_code),
              row_at(y));
    });
  }
}

void fill_tile(const Mix& mix, const BoundJob& bound, const Box& box, Workspace& space) {
  mix_rows(mix, bound, box, space, [&](int y) { return space.tile.at(box.left, y); });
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

/// An affine mix of planes on one grid, in one loop. Says whether it could.
template <class Own>
bool write_on_one_grid(const Mix& mix, const BoundJob& bound, const Box& box) {
  const auto is_bytes = [&](int i)
                            HWY_ATTR { return has_plain_rows<std::uint8_t>(bound.inputs[i], box.width()); };
  if (mix.rule.kind != MixRule::Kind::affine || mix.others.size() != 2 || mix.step != Point{1, 1} ||
      !has_plain_rows<Own>(bound.inputs[0], box.width()) || !is_bytes(1) || !is_bytes(2)) {
    return false;
  }
  for (int y = box.top; y < box.bottom; ++y) {
    make_row(
        row_of<std::uint8_t>(bound.output(), box.left, y), box.width(),
        [own = row_of<Own>(bound.inputs[0], box.left, y),
         one = row_of<std::uint8_t>(bound.inputs[1], box.left, y),
         other = row_of<std::uint8_t>(bound.inputs[2], box.left, y), rule = mix.rule,
         gains = std::array{mix.others[0].gain, mix.others[1].gain}](std::ptrdiff_t i) REELAY_INLINE_LAMBDA {
          return affine(load_samples(own + i), rule.gain, rule.offset) +
                 mul_add(load_samples(other + i), splat(gains[1]), load_samples(one + i) * splat(gains[0]));
        });
  }
  return true;
}

bool write_directly(const Mix& mix, const BoundJob& bound, const Box& box, Workspace& space) {
  const PlaneView& output = bound.output();
  if (!has_plain_rows<std::uint8_t>(output, box.width())) return false;
  if (mix.others.empty() && has_plain_rows<std::uint8_t>(bound.inputs[0], box.width()) &&
      write_as_line(mix.rule, bound, box))
    return true;
  if (write_on_one_grid<float>(mix, bound, box) || write_on_one_grid<std::uint8_t>(mix, bound, box))
    return true;
  mix_rows(mix, bound, box, space, [&](int y) { return row_of<std::uint8_t>(output, box.left, y); });
  return true;
}
