#pragma once

// Asking for memory before it is needed. The hardware reads ahead neither along a tile's short rows nor
// across many rows, and asking for much at once stalls, so each loop spreads its requests over its work.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "filters/core/picture/plane_view.hpp"

namespace reelay {

/// What is wanted `later` stays out of the first-level cache, where it would push out the work at hand.
enum class Wanted : std::uint8_t { to_read, to_write, later };

inline constexpr int cache_line = 64;
/// How far a loop that waits for memory asks ahead, where rows follow each other.
inline constexpr int bytes_ahead = 2048;

template <Wanted Use>
[[gnu::always_inline]] inline void prefetch(const void* first, int count_bytes = 1) {
  for (int offset = 0; offset < count_bytes; offset += cache_line) {
    __builtin_prefetch(static_cast<const std::byte*>(first) + offset, Use == Wanted::to_write ? 1 : 0,
                       Use == Wanted::later ? 2 : 3);
  }
}

/// `count` samples of a row, or of the last row if that one is beyond the plane.
template <Wanted Use>
[[gnu::always_inline]] inline void prefetch(const PlaneView& view, int x, int y, int count) {
  prefetch<Use>(view.at(x, std::min(y, view.size.height - 1)), count * view.step);
}

/// Copies part of a frame's row. `memcpy` waits for each line that it overwrites, and takes half as long
/// again.
[[gnu::always_inline]] inline void move_bytes(const void* from, std::size_t count, void* to) {
  // GCC would do a short `memcpy` in steps of 16 bytes.
  using HalfLine [[gnu::vector_size(cache_line / 2), gnu::aligned(1), gnu::may_alias]] = char;
  const auto* source = static_cast<const std::byte*>(from);
  auto* goal = static_cast<std::byte*>(to);
  if (count < cache_line) return void(std::memcpy(goal, source, count));
  const auto move_line = [=](std::size_t at) {
    prefetch<Wanted::to_write>(goal + at + bytes_ahead);
    for (const std::size_t half : {at, at + sizeof(HalfLine)})
      *reinterpret_cast<HalfLine*>(goal + half) = *reinterpret_cast<const HalfLine*>(source + half);
  };
  for (std::size_t at = 0; at < count - cache_line; at += cache_line) move_line(at);
  move_line(count - cache_line);
}

}  // namespace reelay
