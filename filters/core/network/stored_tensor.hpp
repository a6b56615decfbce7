#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace reelay {

/// Numbers as they lie in a file, at any alignment. Both formats are little-endian, as the machine is.
template <class T>
std::vector<T> stored_numbers(std::string_view bytes) {
  std::vector<T> numbers(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(T));
  return numbers;
}

float from_half(std::uint16_t bits);

/// Weights in the order of their file.
struct StoredTensor {
  /// The four axes' lengths. Throws an input error unless there are four, and they agree with the values.
  std::array<int, 4> axes() const;
  /// The values with these axes running from slowest to fastest.
  std::vector<float> reordered(std::array<int, 4> order) const;

  std::vector<std::int64_t> shape;
  std::vector<float> values;
};

}  // namespace reelay
