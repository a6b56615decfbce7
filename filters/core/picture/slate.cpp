#include "filters/core/picture/slate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace reelay {

std::int64_t Slate::frame_at(double seconds, Ratio frame_rate) const {
  // Containers round times down too, but a second field belongs to its frame.
  constexpr double early = 0.25;
  return std::llround(std::floor(std::clamp((seconds - start) * frame_rate.value() + early, 0.0, 1e15)));
}

std::string Slate::timecode_at(double seconds) const {
  const std::int64_t per_second = std::max<std::int64_t>(std::llround(rate.value()), 1);
  std::int64_t number = timecode + frame_at(seconds, rate);
  if (drops_numbers) {
    // SMPTE ST 12: each minute but every tenth begins two numbers late, or four at 60 frames a second.
    const std::int64_t dropped = per_second / 15;
    const std::int64_t minute = 60 * per_second - dropped;
    const std::int64_t ten_minutes = 10 * minute + dropped;
    number += dropped * (9 * (number / ten_minutes) + (number % ten_minutes - dropped) / minute);
  }
  const std::int64_t whole = number / per_second;
  return fmt::format("{:02}:{:02}:{:02}{}{:02}", whole / 3600 % 24, whole / 60 % 60, whole % 60,
                     drops_numbers ? ';' : ':', number % per_second);
}

}  // namespace reelay
