// The part of a copy's row in which its input is blended with what is under it.

/// `ground` may be null for the fill, and `coverage` for none. There must be a block to read and write.
template <class Stored>
HWY_NOINLINE void blend_rows(const Copy& copy, const BoundJob& bound, const std::array<const Stored*, 3> rows,
                             int count, Stored* to) {
  const Stored* input = rows[0];
  const Stored* ground = rows[1];
  const Stored* coverage = rows[2];
  const float opacity = bound.value;
  const auto max_code = static_cast<float>(bound.job->max_code);
  const auto cover = [=](auto uncovered_at) HWY_ATTR {
    make_row(to, count, [=](std::ptrdiff_t i) HWY_ATTR {
      return covered(uncovered_at(i), load_samples(input + i), opacity, max_code);
    });
  };
  if (ground == nullptr) {
    cover([=, fill = *copy.fill](std::ptrdiff_t) HWY_ATTR { return uncovered(splat(fill), opacity); });
  } else if (coverage == nullptr) {
    cover([=](std::ptrdiff_t i) HWY_ATTR { return uncovered(load_samples(ground + i), opacity); });
  } else {
    cover([=, clear = copy.clear, per_code = 1 / max_code](std::ptrdiff_t i) HWY_ATTR {
      return uncovered(load_samples(ground + i), load_samples(coverage + i) * splat(per_code), clear,
                       opacity);
    });
  }
}

/// `count` samples from `from` on, all of which the input covers.
template <class Value>
HWY_NOINLINE void blend_run(const Copy& copy, const BoundJob& bound, Point from, int count, Value* to,
                            TileBuffer& spare) {
  const Point inside{from.x - copy.at.x, from.y - copy.at.y};
  const std::array places{inside, from, inside};
  const int inputs = copy.coverage ? 3 : copy.background ? 2 : 1;
  if constexpr (sizeof(Value) == 1) {
    if (count >= block &&
        std::ranges::all_of(std::span(bound.inputs).first(inputs), &PlaneView::is_contiguous)) {
      std::array<const Value*, 3> rows{};
      for (int i = 0; i < inputs; ++i) rows[i] = row_of<Value>(bound.inputs[i], places[i].x, places[i].y);
      return blend_rows(copy, bound, rows, count, to);
    }
  }
  spare.cover({0, 0, count, 4});
  std::array<const float*, 3> rows{};
  for (int i = 0; i < inputs; ++i) {
    load_row(bound.inputs[i], places[i].x, places[i].y, count, spare.at(0, i));
    rows[i] = spare.at(0, i);
  }
  blend_rows(copy, bound, rows, std::max(count, block), spare.at(0, 3));
  constexpr Sample sample = sizeof(Value) == 1 ? Sample::u8 : sizeof(Value) == 2 ? Sample::u16 : Sample::f32;
  store_row(spare.at(0, 3), count, {reinterpret_cast<std::byte*>(to), sizeof(Value), 0, {count, 1}, sample},
            0, 0);
}
