#pragma once

#include <cstddef>
#include <cstring>

namespace reelay {

/// Copies part of a frame's row. `memcpy` waits for each line that it overwrites, and takes half as long
/// again.
[[gnu::always_inline]] inline void move_bytes(const void* from, std::size_t count, void* to) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t bytes_ahead = 2048;
  // GCC would do a short `memcpy` in steps of 16 bytes.
  using HalfLine [[gnu::vector_size(cache_line / 2), gnu::aligned(1), gnu::may_alias]] = char;
  const auto* source = static_cast<const std::byte*>(from);
  auto* goal = static_cast<std::byte*>(to);
  if (count < cache_line) return void(std::memcpy(goal, source, count));
  const auto move_line = [=](std::size_t at) {
    __builtin_prefetch(goal + at + bytes_ahead, 1);
    for (const std::size_t half : {at, at + sizeof(HalfLine)})
      *reinterpret_cast<HalfLine*>(goal + half) = *reinterpret_cast<const HalfLine*>(source + half);
  };
  for (std::size_t at = 0; at < count - cache_line; at += cache_line) move_line(at);
  move_line(count - cache_line);
}

}  // namespace reelay
