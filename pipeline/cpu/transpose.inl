// Moves samples from a plane whose columns lie in memory as rows.

#if HWY_TARGET == HWY_SCALAR
template <class Stored>
bool move_transposed(const PlaneView&, const PlaneView&, const Box&) {
  return false;
}
#else
/// How many squares of 16 bytes a side are transposed at once, each in its own 128 bits of the vectors.
constexpr int squares = std::min(lanes / 4, 2);

/// Lines lie `from_distance` and `to_distance` bytes apart.
template <class Stored>
HWY_NOINLINE void transpose_squares(const std::byte* from, std::ptrdiff_t from_distance, std::byte* to,
                                    std::ptrdiff_t to_distance) {
  constexpr int side = 16 / sizeof(Stored);
  const hn::FixedTag<Stored, squares * side> tag;
  std::array<hn::Vec<decltype(tag)>, side> lines;
  for (int i = 0; i < side; ++i, from += from_distance)
    lines[i] = hn::LoadU(tag, reinterpret_cast<const Stored*>(from));
#pragma GCC unroll 4
  for (int round = 1; round < side; round *= 2) {
    const auto apart = lines;
    for (int i = 0; i < side / 2; ++i) {
      lines[2 * i] = hn::InterleaveLower(tag, apart[i], apart[i + side / 2]);
      lines[2 * i + 1] = hn::InterleaveUpper(tag, apart[i], apart[i + side / 2]);
    }
  }
  const hn::FixedTag<Stored, side> square;
  for (int i = 0; i < side; ++i, to += to_distance) {
    if constexpr (squares == 1) {
      hn::StoreU(lines[i], tag, reinterpret_cast<Stored*>(to));
    } else {
      hn::StoreU(hn::LowerHalf(square, lines[i]), square, reinterpret_cast<Stored*>(to));
      hn::StoreU(hn::UpperHalf(square, lines[i]), square, reinterpret_cast<Stored*>(to + side * to_distance));
    }
  }
}

/// Says whether it could. Takes copies, so that the compiler knows that no store changes them.
template <class Stored>
bool move_transposed(const PlaneView input, const PlaneView output, const Box box) {
  constexpr int width = 16 / sizeof(Stored);
  constexpr int height = squares * width;
  if (std::abs(input.pitch) != sizeof(Stored) || box.width() < width || box.height() < height) return false;
  const bool upwards = input.pitch < 0;
  for (int left = box.left; left < box.right; left += width) {
    const int x = std::min(left, box.right - width);
    for (int top = box.top; top < box.bottom; top += height) {
      const int y = std::min(top, box.bottom - height) + (upwards ? height - 1 : 0);
      // Asks for the next columns. Two turns share each cache line, so each asks for half of them.
      const std::byte* next = input.at(x + width + top / height % 2 * width / 2, y);
      for (std::ptrdiff_t i = 0; i < width / 2; ++i) prefetch<Wanted::to_read>(next + i * input.step);
      transpose_squares<Stored>(input.at(x, y), input.step, output.at(x, y),
                                upwards ? -output.pitch : output.pitch);
    }
  }
  return true;
}
#endif
