#include "filters/core/network/stored_tensor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "filters/core/network/network_builder.hpp"

namespace reelay {

static_assert(std::endian::native == std::endian::little);

float from_half(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  if (exponent == 31) return std::numeric_limits<float>::quiet_NaN();  // Or infinite, which is no better.
  const float size =
      std::ldexp(static_cast<float>(exponent == 0 ? fraction : 1024 + fraction), std::max(exponent, 1) - 25);
  return (bits >> 15) != 0 ? -size : size;
}

std::array<int, 4> StoredTensor::axes() const {
  if (shape.size() != 4) refuse_network(fmt::format("its weights have {} axes, not 4", shape.size()));
  // Small enough that the product of four cannot overflow.
  const auto is_length = [](std::int64_t length) { return length >= 1 && length < (1 << 15); };
  if (!std::ranges::all_of(shape, is_length) ||
      std::cmp_not_equal(shape[0] * shape[1] * shape[2] * shape[3], values.size())) {
    refuse_network(fmt::format("it has {} weights for a shape of {}", values.size(), fmt::join(shape, "x")));
  }
  std::array<int, 4> lengths{};
  std::ranges::copy(shape, lengths.begin());
  return lengths;
}

std::vector<float> StoredTensor::reordered(std::array<int, 4> order) const {
  const std::array<int, 4> lengths = axes();
  const std::array<int, 4> strides = {lengths[1] * lengths[2] * lengths[3], lengths[2] * lengths[3],
                                      lengths[3], 1};
  std::vector<float> result(values.size());
  for (int to = 0; std::cmp_less(to, result.size()); ++to) {
    int rest = to;
    int from = 0;
    for (const int axis : {order[3], order[2], order[1], order[0]}) {
      from += rest % lengths[axis] * strides[axis];
      rest /= lengths[axis];
    }
    result[to] = values[from];
  }
  return result;
}

}  // namespace reelay
