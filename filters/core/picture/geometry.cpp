#include "filters/core/picture/geometry.hpp"

#include <algorithm>
#include <utility>

namespace reelay {

Ratio reduced(std::int64_t num, std::int64_t den) {
  constexpr std::int64_t limit = 65535;
  // The last convergent of the continued fraction that fits.
  std::int64_t top = 1;
  std::int64_t bottom = 0;
  std::int64_t previous_top = 0;
  std::int64_t previous_bottom = 1;
  while (den != 0) {
    const std::int64_t term = num / den;
    if (term * top + previous_top > limit || term * bottom + previous_bottom > limit) break;
    previous_top = std::exchange(top, term * top + previous_top);
    previous_bottom = std::exchange(bottom, term * bottom + previous_bottom);
    num = std::exchange(den, num % den);
  }
  if (bottom == 0) return {limit, 1};
  if (top == 0) return {1, limit};
  return {static_cast<int>(top), static_cast<int>(bottom)};
}

}  // namespace reelay
