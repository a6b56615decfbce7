// The copy head.

#include "pipeline/cpu/blend.inl"
#include "pipeline/cpu/transpose.inl"

/// Makes the box's part of row `y` in `to`, with `load` for a run of samples from a plane.
template <class Value, class Load>
HWY_INLINE void copy_row(const Copy& copy, const BoundJob& bound, const Box& box, int y, Value* to,
                         TileBuffer& spare, Load load) {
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
  if (left < right && (copy.coverage || bound.value != 1)) {
    blend_run(copy, bound, {left, y}, right - left, to + (left - box.left), spare);
  } else if (left < right) {
    load(input, left - copy.at.x, row, right - left, to + (left - box.left));
  }
  surround(right, box.right, input.size.width - 1);
}

void feed(const Copy& copy, const BoundJob& bound, Flow& flow, Workspace& space) {
  const Box& box = flow.wanted();
  for (int y = box.top; y < box.bottom; ++y) {
    copy_row(copy, bound, box, y, flow.row(y), space.rows, load_row);
    flow.take_until(y + 1);
  }
}

template <class Stored>
HWY_NOINLINE void move_row(const PlaneView& view, int x, int y, int count, Stored* HWY_RESTRICT to) {
  const auto* HWY_RESTRICT from = row_of<Stored>(view, x, y);
  if (view.step == sizeof(Stored)) return move_bytes(from, count * sizeof(Stored), to);
  with_step(view.step / std::ptrdiff_t{sizeof(Stored)}, [=](auto step) HWY_ATTR {
    for (int i = 0; i < count; ++i) to[i] = from[i * step];
  });
}

bool write_directly(const Copy& copy, const BoundJob& bound, const Box& box, Workspace& space) {
  const PlaneView& output = bound.output();
  const auto differs = [&](const PlaneView& input) {
    return input.data != nullptr && (input.sample != output.sample || input.shift != 0);
  };
  if (!output.is_contiguous() || std::ranges::any_of(bound.inputs, differs)) {
    return false;
  }
  const bool is_whole = !copy.blends() && copy.at == Point{} && bound.inputs[0].size == output.size;
  with_sample_type(output.sample, [&]<class Stored>(Stored) HWY_ATTR {
    if (is_whole && move_transposed<Stored>(bound.inputs[0], output, box)) return;
    for (int y = box.top; y < box.bottom; ++y)
      copy_row(copy, bound, box, y, row_of<Stored>(output, box.left, y), space.rows, move_row<Stored>);
  });
  return true;
}
