// Asking for memory before it is needed. The hardware reads ahead neither along a tile's short rows nor
// across many rows, and asking for much at once stalls, so each loop spreads its requests over its work.

/// What is wanted `later` stays out of the first-level cache, where it would push out the work at hand.
enum class Wanted { to_read, to_write, later };

inline constexpr int cache_line = 64;

template <Wanted Use>
HWY_INLINE void prefetch(const void* first, int count_bytes = 1) {
  for (int offset = 0; offset < count_bytes; offset += cache_line) {
    __builtin_prefetch(static_cast<const std::byte*>(first) + offset, Use == Wanted::to_write ? 1 : 0,
                       Use == Wanted::later ? 2 : 3);
  }
}

/// `count` samples of a row, or of the last row if that one is beyond the plane.
template <Wanted Use>
HWY_INLINE void prefetch(const PlaneView& view, int x, int y, int count) {
  prefetch<Use>(view.at(x, std::min(y, view.size.height - 1)), count * view.step);
}
